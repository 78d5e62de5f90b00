"""Makes the calls on standard input with botocore, and prints each output as the AWS CLI would."""

import base64
import datetime
import json
import sys

import botocore.session


def plain(value):
    if isinstance(value, datetime.datetime):
        return value.astimezone(datetime.timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.%f").rstrip("0").rstrip(".") + "Z"
    return base64.b64encode(value).decode()


session = botocore.session.get_session()
for call in json.load(sys.stdin):
    client = session.create_client(call["Service"], "us-west-2", endpoint_url=sys.argv[1], aws_access_key_id="test", aws_secret_access_key="test")
    output = getattr(client, botocore.xform_name(call["Action"]))(**call["Input"])
    del output["ResponseMetadata"]
    print(json.dumps(output, default=plain))
