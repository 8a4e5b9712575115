"""The JSON Schema of certificates, put together from the shapes that the verifier reads them with."""

import json

from certify.api.verify import ROUTES
from certify.core.discovery import all_modules
from certify.core.documents import Document
from certify.core.verdict import CERTIFICATE_VERSION
from certify.verifier.envelope import ENVELOPE
from certify.verifier.membership import evidence_shape


def certificate_schema() -> Document:
    """The schema that docs/certificate.schema.json publishes."""
    kinds = [("verifier", module) for module in all_modules("certify.verifier.claims")]
    kinds += [(module.BASIS, module) for module in all_modules(ROUTES)]
    properties = ENVELOPE.schema["properties"] | {"version": {"const": CERTIFICATE_VERSION}}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"certify certificate, version {CERTIFICATE_VERSION}",
        **ENVELOPE.schema,
        "properties": properties,
        "anyOf": [
            {
                "properties": {
                    "basis": {"const": basis},
                    "claim": m.CLAIM.schema,
                    "evidence": m.EVIDENCE.schema,
                }
            }
            for basis, m in kinds
        ],
        "$defs": {"membership-evidence": evidence_shape().schema},
    }


if __name__ == "__main__":
    print(json.dumps(certificate_schema(), indent=1))
