"""Turning nested values into flat records: out of API pages, and on to dotted names."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from hubbub.inputs.cells import Record, Reject
from hubbub.inputs.fields import TEXT_KEYS, name_key
from hubbub.inputs.limits import MAX_DEPTH

Object = dict[str, Any]

# Keys under which a page holds its posts, and those under which an item holds its one post.
_LISTS = "data statuses feed posts items children tweets results comments messages articles records"
_PAGES = tuple(_LISTS.split())
_WRAPPERS = ("data", "tweet", "post")
_SPECIAL = frozenset((*_PAGES, *_WRAPPERS, "referenced_tweets", "replies"))


def records_in(value: Any) -> Iterator[Record]:
    """The records in one parsed JSON value: itself, or the posts of a page or a list."""
    for post in _posts(value, {}, 0):
        if not isinstance(post, dict):
            yield Reject("broken", json.dumps(post, default=str))
            continue
        try:
            yield flatten(post)
        except RecursionError:
            yield Reject("too_deep", ", ".join(post))


def flatten(post: Object, prefix: str = "", depth: int = 1) -> dict[str, str]:
    if depth > MAX_DEPTH:
        raise RecursionError
    flat = {}
    for key, value in post.items():
        if type(value) is str:
            flat[prefix + key] = value
        elif isinstance(value, dict):
            flat |= flatten(value, f"{prefix}{key}.", depth + 1)
        elif isinstance(value, list) and name_key(key) in TEXT_KEYS and _is_paragraphs(value):
            parts = (part if isinstance(part, str) else " ".join(part) for part in value)
            flat[prefix + key] = "\n".join(parts)
        else:
            flat[prefix + key] = as_text(value)
    return flat


def as_text(value: object) -> str:
    """One spelling for a value, whichever format it came from."""
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False, default=as_text) if value else ""
    if isinstance(value, datetime) and value.tzinfo:
        return str(value.astimezone(UTC))
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def has_text(post: Object) -> bool:
    return any(isinstance(value, str) and name_key(key) in TEXT_KEYS for key, value in post.items())


def _is_paragraphs(value: list[Any]) -> bool:
    parts = (part if isinstance(part, list) else [part] for part in value)
    return all(isinstance(sentence, str) for part in parts for sentence in part)


def _posts(value: Any, includes: Object, depth: int) -> Iterator[Any]:
    if depth > MAX_DEPTH:
        yield value if isinstance(value, dict) else None
    elif isinstance(value, list):
        for item in value:
            yield from _posts(item, includes, depth + 1)
    elif isinstance(value, str):
        yield {"text": value}
    elif not isinstance(value, dict) or (_SPECIAL.isdisjoint(value) and not includes):
        yield value
    elif (inner := _unwrap(value)) is not None:
        yield from _posts(inner, _index(value.get("includes")) or includes, depth + 1)
    else:
        replies = _replies(value)
        post = {key: item for key, item in value.items() if key != "replies" or not replies}
        yield _expand(post, includes)
        yield from _posts(replies, includes, depth + 1)


def _unwrap(value: Object) -> Any:
    """What `value` holds, if it is only a page or a wrapper and not itself a post."""
    lists = [value[key] for key in _PAGES if isinstance(value.get(key), list)]
    pages = [page for page in lists if all(isinstance(item, dict) for item in page[:1])]
    # An API's {"message": "Found 20 posts", "data": [...]} is a page, but a post may have comments.
    is_answer = "comments" not in value and any(page and has_text(page[0]) for page in pages)
    if has_words(value) and not is_answer:
        return None
    for key in _WRAPPERS:
        if isinstance(value.get(key), dict):
            outer = {name: item for name, item in value.items() if name not in (key, "includes")}
            return outer | value[key]
    return pages or None


def has_words(value: Object) -> bool:
    strings = (item for key, item in value.items() if isinstance(item, str) and key != "query")
    return has_text(value) or "title" in value or any(item.count(" ") > 2 for item in strings)


def _replies(post: Object) -> Any:
    """The replies that YouTube and Reddit keep inside the post that they answer."""
    replies = post.get("replies")
    return (isinstance(replies, dict) and _unwrap(replies)) or []


def _index(includes: Any) -> Object:
    """The users, tweets and places beside a page of X's API v2, by kind and id."""
    if not isinstance(includes, dict):
        return {}
    return {
        f"{kind}/{item.get('id')}": item
        for kind, items in includes.items()
        if isinstance(items, list)
        for item in items
        if isinstance(item, dict)
    }


def _expand(post: Object, includes: Object) -> Object:
    """Give a post of X's API v2 what it refers to, under the names that twarc-csv uses."""

    def with_author(tweet: Object) -> Object:
        author = includes.get(f"users/{tweet.get('author_id')}")
        return tweet | {"author": author} if author else tweet

    post = with_author(post)
    if isinstance(geo := post.get("geo"), dict):
        post["geo"] = geo | includes.get(f"places/{geo.get('place_id')}", {})
    if isinstance(references := post.get("referenced_tweets"), list):
        post["referenced_tweets"] = {
            str(item.get("type")): with_author(item | includes.get(f"tweets/{item.get('id')}", {}))
            for item in references
            if isinstance(item, dict)
        }
    return post
