"""Asks an OpenAI-compatible chat endpoint, and keeps its replies."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import openai
from openai.types.chat import ChatCompletionMessageParam as Message
from tenacity import RetryCallState, retry, retry_if_exception_type, stop_after_attempt

from tempqa.common.addresses import checked_url, user_agent
from tempqa.common.cache import DiskCache
from tempqa.common.errors import InputError, KBError

_KEY = "TEMPQA_LLM_KEY"
_OPENAI = "https://api.openai.com"
#: The client would add others from OPENAI_ variables, which are meant for OpenAI alone.
_SENT_HEADERS = ("host", "accept", "accept-encoding", "content-type", "content-length")
_MOST_TOKENS = 2_000  # some models think aloud first
_ATTEMPTS, _QUOTED, _LONGEST_WAIT = 3, 200, 20
_CACHE = DiskCache("llm")


def _wait(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    headers = error.response.headers if isinstance(error, openai.APIStatusError) else {}
    asked = str(headers.get("retry-after", ""))
    return min(_LONGEST_WAIT, int(asked[:9]) if asked.isdecimal() else state.attempt_number)


class Chat:
    def __init__(self, url: str, model: str, seconds: float) -> None:
        if "@" in url or "?" in url:
            raise InputError(f"The language model's address may hold no key. Set {_KEY} instead.")
        parts = urlsplit(checked_url(url, "The language model's address"))
        self._url = url.rstrip("/").removesuffix("/chat/completions")
        self._model, self._seconds = model, seconds
        self._name = f"The language model at {parts.netloc}"
        self._is_openais = f"{parts.scheme}://{parts.netloc}" == _OPENAI
        own_key = os.environ.get("OPENAI_API_KEY", "") if self._is_openais else ""
        self._key = (os.environ.get(_KEY) or own_key).strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{_KEY} holds a character that HTTP cannot carry.")
        hooks = {"request": [self._set_headers]}
        http = openai.DefaultHttpxClient(follow_redirects=False, event_hooks=hooks)
        self._client = openai.OpenAI(
            base_url=self._url, api_key="unused", timeout=seconds, max_retries=0, http_client=http
        )
        self._takes_options = True

    def reply(self, messages: Sequence[Message], grammar: str) -> str:
        """Raises KBError if there is none. Only a hash of the question is stored."""
        asked = json.dumps([self._url, self._model, messages, grammar])
        if kept := _CACHE.get(asked):
            return str(json.loads(kept))
        text = self._without_the_key(self._fetched(messages, grammar))
        if text.strip():
            _CACHE.put(asked, json.dumps(text).encode())
        return text

    def _fetched(self, messages: Sequence[Message], grammar: str) -> str:
        options = {"temperature": 0, "max_tokens": _MOST_TOKENS, "grammar": grammar}
        try:
            if self._takes_options:
                with suppress(openai.BadRequestError, openai.UnprocessableEntityError):
                    return self._completed(messages, options)
            # Only some servers take a grammar, and some models take no temperature.
            text, self._takes_options = self._completed(messages, {}), False
        except openai.APITimeoutError:
            raise KBError(
                f"{self._name} did not reply within {self._seconds:g} s. To wait longer, raise "
                "TEMPQA_TIMEOUT, or `timeout` in a pipeline."
            ) from None
        except openai.APIConnectionError:
            raise KBError(f"{self._name} cannot be reached. Is it running?") from None
        except openai.APIStatusError as error:
            raise KBError(self._refusal(error.status_code, error.response.text)) from None
        except (openai.OpenAIError, ValueError, LookupError, TypeError, AttributeError):
            raise KBError(f"{self._name} sent something other than a chat's reply.") from None
        return text

    @retry(
        retry=retry_if_exception_type((openai.RateLimitError, openai.InternalServerError)),
        stop=stop_after_attempt(_ATTEMPTS),
        wait=_wait,
        reraise=True,
    )
    def _completed(self, messages: Sequence[Message], options: dict[str, Any]) -> str:
        reply = self._client.chat.completions.create(
            model=self._model, messages=messages, extra_body=options
        )
        return (reply.choices[0].message.content or "").encode(errors="replace").decode()

    def _set_headers(self, request: Any) -> None:
        for name in [name for name in request.headers if name not in _SENT_HEADERS]:
            if name == "authorization" or not self._is_openais:
                del request.headers[name]
        request.headers["user-agent"] = user_agent()
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def _refusal(self, status: int, body: str) -> str:
        if status in (401, 403):  # such a reply often quotes a part of the key
            return f"{self._name} refused the request ({status}). Set or check {_KEY}."
        advice = {
            3: "It redirects, and is not followed: give its new address",
            404: f"Does its address end in /v1, and does it have the model {self._model!r}?",
            429: "It is being asked too often, or a quota is used up",
        }
        said = " ".join(self._without_the_key(body).split())[:_QUOTED]
        cause = advice.get(status) or advice.get(status // 100) or f"It said: {said}"
        return (
            f"{self._name} replied with status {status}. {cause}{'' if cause[-1] in '.?' else '.'}"
        )

    def _without_the_key(self, text: str) -> str:
        return text.replace(self._key, "…") if self._key else text
