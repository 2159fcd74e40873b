order.created:
  description: A customer has placed an order.
  schema: &order
    type: object
    required: [order, total, currency]
    properties:
      order: {type: integer, description: The order's number}
      total: {type: number, description: With tax and shipping}
      currency: {type: string, pattern: "^[A-Z]{3}$"}
  example: &example {order: 1001, total: 19.50, currency: EUR}
order.paid:
  description: The order is paid in full.
  schema: *order
  example: *example
order.shipped:
  description: The order has left the warehouse.
  schema: *order
  example: *example
order.flagged:
  description: The fraud check wants a person to look at the order.
  hidden: true
