import os
import time

from confluent_kafka import Consumer, KafkaException
from verify import is_signed

# A record may have waited for as long as the topic keeps it.
RETENTION_SECONDS = 7 * 24 * 3600

consumer = Consumer(
    {"bootstrap.servers": os.environ["BROKERS"], "group.id": "webhooks", "auto.offset.reset": "earliest", "enable.auto.offset.store": False}
)
consumer.subscribe([os.environ["TOPIC"]])
while True:
    if (record := consumer.poll(1)) is None:
        continue
    if record.error():
        raise KafkaException(record.error())
    headers = {name: (value or b"").decode(errors="replace") for name, value in record.headers() or []}
    if is_signed(headers, record.value() or b"", now=time.time(), tolerance=RETENTION_SECONDS):
        print("received", record.value().decode(), flush=True)  # Store it here, before its offset.
    else:
        print("refused", record.offset(), flush=True)
    consumer.store_offsets(record)
