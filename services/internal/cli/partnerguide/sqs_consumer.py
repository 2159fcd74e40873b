import os

import boto3
from verify import is_signed

sqs, queue = boto3.client("sqs"), os.environ["QUEUE_URL"]
while True:
    batch = sqs.receive_message(
        QueueUrl=queue, WaitTimeSeconds=20, MessageAttributeNames=["All"], MessageSystemAttributeNames=["SentTimestamp"]
    )
    for message in batch.get("Messages", []):
        headers = {name: value.get("StringValue", "") for name, value in message.get("MessageAttributes", {}).items()}
        # A message may have waited for days, so the signature's time is compared with when SQS took it.
        sent_at = int(message["Attributes"]["SentTimestamp"]) / 1000
        if is_signed(headers, message["Body"].encode(), now=sent_at, tolerance=300):
            print("received", message["Body"], flush=True)  # Store it here, before you delete it.
        else:
            print("refused", message["MessageId"], flush=True)
        sqs.delete_message(QueueUrl=queue, ReceiptHandle=message["ReceiptHandle"])
