"""Print the triples of some sentences: python scripts/show_triples.py PIPELINE [SENTENCE...]"""

import sys

import spacy

# None of these is in the demo's data.
SENTENCES = [
    "Ingrid Vasquez founded Halcyon Freight in Rotterdam.",
    "Tomasz Adeyemi, an engineer at Quillon Labs, spoke at the conference.",
    "Last spring Bramblewood Foods was bought by Ostrava-based Kestrel Holdings.",
    "Pinecrest Media denied that it had acquired Lumora.",
]

if __name__ == "__main__":
    for doc in spacy.load(sys.argv[1]).pipe(sys.argv[2:] or SENTENCES):
        print(f"\n{doc.text}")
        for t in doc._.triples:
            print(f"  ({t.head}, {t.label}, {t.tail})  {t.score:.2f}")
        if not doc._.triples:
            print("  no triples")
