"""`tempqa info`: what a collection holds."""

from typing import Any

import numpy as np

from tempqa.passages.collection import Collection


def describe_documents(collection: Collection) -> dict[str, Any]:
    index = collection.index
    sizes = np.bincount(index.document_of, minlength=len(index.documents)).tolist()
    encodings = index.encodings()
    return {
        "kb": collection.name,
        "schema": "documents",
        "paragraphs": len(index.lengths),
        "languages": index.languages,
        "documents": [
            {
                "name": name,
                "title": title,
                "language": language,
                "paragraphs": size,
                "encoding": encodings.get(name),
            }
            for (name, title, language), size in zip(index.documents, sizes, strict=True)
        ],
        "warnings": list(collection.warnings),
    }
