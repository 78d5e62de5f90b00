"""Reads calls as lines of JSON, and prints for each the request that botocore would send."""

import base64
import functools
import json
import sys

import botocore.awsrequest
import botocore.serialize
import botocore.session

service_model = functools.cache(botocore.session.get_session().get_service_model)


def with_bytes(shape, value):
    if shape.type_name == "blob":
        return base64.b64decode(value)
    if shape.type_name == "list":
        return [with_bytes(shape.member, item) for item in value]
    if shape.type_name == "map":
        return {key: with_bytes(shape.value, item) for key, item in value.items()}
    if shape.type_name == "structure" and not shape.is_document_type:
        return {name: with_bytes(shape.members[name], item) for name, item in value.items()}
    return value


for line in sys.stdin:
    call = json.loads(line)
    service = service_model(call["Service"])
    operation = service.operation_model(call["Action"])
    parameters = with_bytes(operation.input_shape, call["Input"]) if operation.input_shape else {}
    serializer = botocore.serialize.create_serializer(service.protocol, include_validation=False)
    request = serializer.serialize_to_request(parameters, operation)
    request.pop("host_prefix", None)
    botocore.awsrequest.prepare_request_dict(request, "http://127.0.0.1:1")
    request = botocore.awsrequest.create_request_object(request).prepare()
    body = request.body.encode() if isinstance(request.body, str) else request.body or b""
    print(json.dumps({"Method": request.method, "URL": request.url, "Header": dict(request.headers), "Body": base64.b64encode(body).decode()}))
