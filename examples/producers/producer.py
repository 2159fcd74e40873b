import json
import os

from confluent_kafka import KafkaError, KafkaException, Message, Producer

producer = Producer({
    "bootstrap.servers": os.environ.get("KAFKA_BROKERS", "localhost:9092"),
    "enable.idempotence": True,  # which implies acks=all
    "delivery.timeout.ms": 30_000,
})


def check(error: KafkaError | None, _: Message) -> None:
    if error:
        raise KafkaException(error)


event = {"tenant": "acme", "type": "order.paid", "id": "ord-1042-paid", "data": {"total": 1999}}
producer.produce("hookferry.events", json.dumps(event), on_delivery=check)
producer.flush()  # The event is safe only once Kafka has answered.
print("published", event["id"])
