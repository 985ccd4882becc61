"""Talk to an OpenAI-style server, which sees stand-ins in place of the personal data that inkveil finds.

pip install openai
python examples/chat_client.py http://localhost:11434/v1 MODEL "Draft a reminder to Ada Roth, ada@roth.org"
"""

import os
import sys

import inkveil


def ask(client, model, conversation, messages):
    """The reply, with real values in its text and in the arguments of its tool calls."""
    response = client.chat.completions.create(model=model, messages=conversation.anonymize_messages(messages))
    return conversation.restore_messages([response.choices[0].message])[0]


def stream(client, model, conversation, messages):
    """The reply's text, piece by piece."""
    restorer = conversation.restorer()
    masked = conversation.anonymize_messages(messages)
    for chunk in client.chat.completions.create(model=model, messages=masked, stream=True):
        if chunk.choices and chunk.choices[0].delta.content:
            yield restorer.feed(chunk.choices[0].delta.content)
    yield restorer.finish()


def main():
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    from openai import OpenAI

    address, model, question = sys.argv[1:]
    client = OpenAI(base_url=address, api_key=os.environ.get("OPENAI_API_KEY", "none"))
    # Make the anonymizer once, and a scope for each conversation, so that no reply can restore another's values.
    conversation = inkveil.Anonymizer(operator="numbered").with_scope("conversation-1")
    for piece in stream(client, model, conversation, [{"role": "user", "content": question}]):
        print(piece, end="", flush=True)
    print()


if __name__ == "__main__":
    main()
