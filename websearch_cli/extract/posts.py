"""Finding the posts of a thread, with their authors and dates."""

from turbohtml import Element

POST = "data-wsearch-post"


def mark_posts(body: Element) -> None:
    """Set `data-wsearch-post="author, date"` on the container of each post or comment."""
    for element in body.select(f"[{POST}]"):
        del element.attrs[POST]
    for post in body.select("[itemtype$='/Comment'], [itemtype$='/Answer']"):
        parts = (post.select_one("[itemprop=author]"), post.select_one("time"))
        if byline := ", ".join(" ".join(part.text.split()) for part in parts if part):
            post.attrs[POST] = byline
