"""serialize.py REGISTRY_URL > ../fixtures/registry.json

Writes records with Confluent's own serializers, and records what the registry answers about their schemas.
It needs: pip install 'confluent-kafka[avro,protobuf,json]' grpcio-tools
"""

import base64
import json
import sys
import tempfile
import uuid
from datetime import date, datetime, timezone
from decimal import Decimal
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

import google.type.date_pb2
from confluent_kafka.schema_registry import Schema, SchemaReference, SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from grpc_tools import protoc

URL = sys.argv[1]
SCHEMAS = Path(__file__).parent / "schemas"
WHEN = datetime(2026, 5, 1, 9, 30, 0, 123456, timezone.utc)
client = SchemaRegistryClient({"url": URL})
records, answers = {}, {}


def remember(path):
    answer = answers[path] = json.load(urlopen(f"{URL}/{path}"))
    for each in answer.get("references") or []:
        remember(f"subjects/{quote(each['subject'], safe='')}/versions/{each['version']}")


def write(name, key=None, value=None):
    """The key and the value are each a serializer with its datum."""
    records[name] = {"key": None, "value": None}
    for field, given in ((MessageField.KEY, key), (MessageField.VALUE, value)):
        if given:
            written = given[0](given[1], SerializationContext(name.replace(" ", "-"), field))
            records[name][field.value] = base64.b64encode(written).decode()
            remember(f"schemas/ids/{int.from_bytes(written[1:5])}")


def avro(schema, *references):
    return AvroSerializer(client, Schema(json.dumps(schema), "AVRO", list(references)))


def record(name, attributes=None, /, **fields):
    listed = [{"name": field, "type": type_} for field, type_ in fields.items()]
    return {"type": "record", "name": name, "fields": listed, **(attributes or {})}


def logical(type_, name, /, **attributes):
    return {"type": type_, "logicalType": name, **attributes}


def referenced(name, schema, *references):
    client.register_schema(name, Schema(json.dumps(schema), "AVRO", list(references)))
    return SchemaReference(name, name, 1)


def write_avro():
    first = record("news.Article", id="long", text="string")
    write("avro first version", (avro({"type": "long"}), 2**63 - 1), (avro(first), {"id": 2**63 - 1, "text": "Ferry fares rise"}))
    write("avro tombstone", (avro({"type": "long"}), 2**63 - 1))
    second = record("news.Article", title=["null", "string"], text="string", id="long")
    write("avro second version", (avro({"type": "string"}), "k"), (avro(second), {"id": 7, "title": "기준금리", "text": "물가 상승"}))
    write("avro string", value=(avro({"type": "string"}), "Volcano erupts"))
    write("avro bytes", value=(avro({"type": "bytes"}), b"Volcano erupts"))

    person = referenced("people.Person", record("people.Person", name="string"))
    desk = referenced("people.Desk", record("people.Desk", name="string", chief="people.Person"), person)
    story = record("news.Story", id="string", text="string", author="people.Person", desk=["null", "people.Desk"])
    datum = {"id": "s", "text": "Harbour crane", "author": {"name": "Ana"}, "desk": {"name": "City", "chief": {"name": "Bo"}}}
    write("avro references", value=(avro(story, person, desk), datum))

    money = logical("fixed", "decimal", name="Money", size=8, precision=12, scale=2)
    kinds = record(
        "news.Kinds",
        id=logical("string", "uuid"),
        text="bytes",
        timestamp=logical("long", "timestamp-micros"),
        millis=["null", logical("long", "timestamp-millis")],
        local=logical("long", "local-timestamp-millis"),
        day=logical("int", "date"),
        price=money,
        refund=["null", "Money"],
        digest={"type": "fixed", "name": "Digest", "size": 2},
        group={"type": "enum", "name": "Section", "symbols": ["POLITICS", "SPORT"]},
        either=[record("Photo", caption="string"), record("Quote", words="string"), "int", "long"],
        tags={"type": "array", "items": ["null", "string"]},
        counts={"type": "map", "values": "long"},
        parent=["null", record("Node", next=["null", "Node"])],
    )
    datum = {
        "id": uuid.UUID(int=5), "text": "요금 인상".encode(), "timestamp": WHEN, "millis": WHEN,
        "local": WHEN.replace(tzinfo=None), "day": date(1969, 12, 31), "price": Decimal("12.50"), "refund": Decimal("-0.05"),
        "digest": b"\xff\x00", "group": "SPORT", "either": {"words": "No comment"}, "tags": ["a", None],
        "counts": {"small": -3, "large": -(2**53) - 1}, "parent": {"next": {"next": None}},
    }
    write("avro kinds", value=(avro(kinds), datum))


def write_debezium():
    def column(type_, name):
        return {"type": type_, "connect.version": 1, "connect.name": f"io.debezium.time.{name}"}

    name = "io.debezium.data.VariableScaleDecimal"
    number = record(name, {"connect.name": name}, scale="int", value="bytes")
    row = record("Value", no=number, body=["null", "string"], opened=column("long", "MicroTimestamp"), due=column("int", "Date"))
    source = record("io.debezium.connector.oracle.Source", connector="string", table="string")
    envelope = record("shop.tickets.Envelope", before=["null", row], after=["null", "Value"], source=source, op="string", ts_ms=["null", "long"])
    no = {"scale": 0, "value": (1004).to_bytes(2)}
    key = (avro(record("shop.tickets.Key", no=number)), {"no": no})
    ticket = {"no": no, "body": "Login broken", "opened": 1777627800000000, "due": 20574}
    shared = {"source": {"connector": "oracle", "table": "tickets"}, "ts_ms": 1777627801000}
    write("debezium create", key, (avro(envelope), {"before": None, "after": ticket, "op": "c", **shared}))
    write("debezium delete", key, (avro(envelope), {"before": None, "after": None, "op": "d", **shared}))
    write("debezium tombstone", key)


def write_protobuf():
    built = tempfile.mkdtemp()
    roots = [SCHEMAS, Path(protoc.__file__).parent / "_proto", Path(google.type.date_pb2.__file__).parents[2]]
    protoc.main(["", *(f"-I{root}" for root in roots), f"--python_out={built}", "news/article.proto", "people/author.proto"])
    sys.path.insert(0, built)
    from news.article_pb2 import Article, Key

    def of(message):
        return ProtobufSerializer(type(message), client), message

    article = Article(
        id=2**64 - 1, title="기준금리", body_text="Ferry fares rise", group="SPORT", timestamp=WHEN, author={"name": "Ana"},
        url={"value": "https://example.com/a"}, notes={-5: "late"}, comments=[{"body_text": "Too high"}],
        extra={"pinned": True}, day={"year": 2026, "month": 5, "day": 1}, price={"units": 3},
    )
    write("protobuf article", of(Key(id=2**64 - 1)), of(article))
    write("protobuf defaults", of(Key()), of(Article(raw="요금".encode())))
    write("protobuf nested", value=of(Article.Comment(id="c", body_text="Too high")))
    write("protobuf tombstone", of(Key(id=2**64 - 1)))


def write_json():
    def of(schema, datum):
        head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "Article"}
        return JSONSerializer(json.dumps({**head, **schema}), client), datum

    key = of({"type": "string"}, "j")
    write("json article", key, of({"type": "object"}, {"id": "j", "text": "Volcano erupts"}))
    write("json tombstone", key)


write_avro()
write_debezium()
write_protobuf()
write_json()
json.dump({"serializers": f"confluent-kafka {version('confluent-kafka')}", "records": records, "answers": answers}, sys.stdout, indent=1)
