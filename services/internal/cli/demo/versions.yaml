# The config file of make run. Endpoints stay on these versions, so use it with a --data-dir of its own.
payload_versions:
  - name: 2025-06-01
    from_next:
      order.*: '{"order": int(data.order), "total": data.amount.value, "currency": data.amount.currency}'
  - name: 2026-03-01
    description: An order's number is a text, and its total and currency are together in amount.

event_types:
  order.created:
    description: A customer has placed an order.
    schema: &order
      type: object
      required: [order, amount]
      properties:
        order: {type: string, description: The order's number}
        amount: {type: object, required: [value, currency], description: With tax and shipping}
    example: &example {order: "1001", amount: {value: 19.50, currency: EUR}}
    versions: &older
      2025-06-01:
        schema: {type: object, required: [order, total, currency]}
  order.paid:
    description: The order is paid in full.
    schema: *order
    example: *example
    versions: *older
  order.shipped:
    description: The order has left the warehouse.
    schema: *order
    example: *example
    versions: *older
  order.flagged:
    description: The fraud check wants a person to look at the order.
    hidden: true
