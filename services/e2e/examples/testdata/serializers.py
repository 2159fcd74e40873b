"""Writes one order in each format with Confluent's serializers: the id first in front of the data, and then in a header."""

import json
import sys
from collections.abc import Callable
from datetime import UTC, date, datetime, time
from decimal import Decimal
from uuid import UUID

from confluent_kafka import Producer
from confluent_kafka.schema_registry import (
    Schema,
    SchemaReference,
    SchemaRegistryClient,
    header_schema_id_serializer,
    prefix_schema_id_serializer,
)
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.schema_registry.confluent.type import decimal_pb2
from confluent_kafka.schema_registry.json_schema import JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufSerializer, decimal_to_protobuf
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format, timestamp_pb2
from google.type import money_pb2

BROKER, REGISTRY_URL, TENANT = sys.argv[1:]
ID, TOTAL, PAID_AT = 2**63 - 1, Decimal("-12345678901234567890.10"), datetime(2026, 3, 1, 12, 0, 0, 123456, UTC)

Config = dict[str, object]
# A serializer together with what it is to write.
Writer = Callable[[SerializationContext], bytes]

registry = SchemaRegistryClient({"url": REGISTRY_URL})


def record(name: str, /, **fields: object) -> str:
    return json.dumps({"type": "record", "name": name, "fields": [{"name": n, "type": t} for n, t in fields.items()]})


def avro(config: Config) -> tuple[Writer, Writer]:
    registry.register_schema("customer", Schema(record("shop.Customer", name="string"), "AVRO"))
    order = record(
        "shop.Order",
        id="long",
        total={"type": "bytes", "logicalType": "decimal", "precision": 30, "scale": 2},
        paid_at={"type": "long", "logicalType": "timestamp-micros"},
        due={"type": "int", "logicalType": "date"},
        slot={"type": "int", "logicalType": "time-millis"},
        ref={"type": "string", "logicalType": "uuid"},
        weight="float",
        note=["null", "string"],
        customer=["null", "shop.Customer"],
    )
    keys = AvroSerializer(registry, record("shop.Key", tenant="string"), conf=config)
    values = AvroSerializer(registry, Schema(order, "AVRO", [SchemaReference("shop.Customer", "customer", 1)]), conf=config)
    value = {
        "id": ID, "total": TOTAL, "paid_at": PAID_AT, "due": date(2026, 3, 31), "slot": time(9, 30), "ref": UUID(int=1),
        "weight": 0.1, "note": None, "customer": {"name": "Zoë"},
    }
    return lambda context: keys({"tenant": TENANT}, context), lambda context: values(value, context)


# These are descriptors, and not .proto files, so that the test needs no protoc.
PROTO_FILES = [
    """name: "shop/customer.proto" package: "shop" syntax: "proto3"
    message_type { name: "Customer" field { number: 1 name: "name" type: TYPE_STRING } }""",
    f"""name: "shop/order.proto" package: "shop" syntax: "proto3"
    dependency: ["shop/customer.proto", "{decimal_pb2.DESCRIPTOR.name}", "{timestamp_pb2.DESCRIPTOR.name}", "{money_pb2.DESCRIPTOR.name}"]
    message_type {{ name: "Key" field {{ number: 1 name: "tenant" type: TYPE_STRING }} }}
    message_type {{ name: "Events" nested_type {{ name: "Order"
      field {{ number: 1 name: "id" type: TYPE_INT64 }}
      field {{ number: 2 name: "total" type: TYPE_MESSAGE type_name: ".confluent.type.Decimal" }}
      field {{ number: 3 name: "paid_at" type: TYPE_MESSAGE type_name: ".google.protobuf.Timestamp" }}
      field {{ number: 4 name: "fee" type: TYPE_MESSAGE type_name: ".google.type.Money" }}
      field {{ number: 5 name: "refunded" type: TYPE_BOOL }}
      field {{ number: 6 name: "customer" type: TYPE_MESSAGE type_name: ".shop.Customer" }}
    }} }}""",
]
pool = descriptor_pool.Default()
for file in PROTO_FILES:
    pool.AddSerializedFile(text_format.Parse(file, descriptor_pb2.FileDescriptorProto()).SerializeToString())


def protobuf(config: Config) -> tuple[Writer, Writer]:
    Key, Order = (message_factory.GetMessageClass(pool.FindMessageTypeByName(name)) for name in ("shop.Key", "shop.Events.Order"))
    keys, values = ProtobufSerializer(Key, registry, config), ProtobufSerializer(Order, registry, config)
    value = Order(
        id=ID, total=decimal_to_protobuf(TOTAL, 2), paid_at=PAID_AT, fee={"currency_code": "EUR", "units": 2}, customer={"name": "Zoë"}
    )
    return lambda context: keys(Key(tenant=TENANT), context), lambda context: values(value, context)


def json_schema(config: Config) -> tuple[Writer, Writer]:
    serializer = JSONSerializer('{"title": "Anything", "type": "object"}', registry, conf=config)
    return lambda context: serializer({"tenant": TENANT}, context), lambda context: serializer({"id": ID, "total": 19.9}, context)


producer = Producer({"bootstrap.servers": BROKER})
for writers in (avro, protobuf, json_schema):
    for place, id_serializer in (("prefix", prefix_schema_id_serializer), ("header", header_schema_id_serializer)):
        write_key, write_value = writers({"schema.id.serializer": id_serializer})
        headers = [("format", writers.__name__.encode()), ("place", place.encode())]
        key = write_key(SerializationContext("orders", MessageField.KEY, headers))
        value = write_value(SerializationContext("orders", MessageField.VALUE, headers))
        assert len(headers) == (4 if place == "header" else 2)
        producer.produce("orders", value, key, headers=headers)
assert producer.flush(60) == 0
