"""The names under which exports keep each part of a post.

To support another export, add it to `EXPORTS`. Names match whatever their case, spaces and
punctuation; a dot leads into a nested object.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """One spelling for `Tweet ID`, `tweet_id` and `tweetId`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", name).casefold())


def _keys(**roles: str) -> dict[str, tuple[str, ...]]:
    return {role: tuple(map(name_key, names.split())) for role, names in roles.items()}


# For each role, the first name that a table has, and whose values suit the role, is taken.
COMMON = _keys(
    text="""full_text text tweet_text tweet raw_content content body post_text comment_text
        text_original message_text review_text review_body article_text article_body comment_body
        tweet_content post_content message comment post review article body_paragraphs paragraphs
        argument response answer feedback verbatim caption sentence tweets comments posts
        messages reviews responses texte texto testo tekst""",
    id="""id_str tweet_id status_id comment_id review_id response_id id post_id message_id
        article_id arg_id doc_id uuid""",
    time="""created_at created_utc tweet_created tweet_created_at date_created created_date
        created_time create_time creation_date created published_at publish_date published_date
        date_published date_publish publication_date pub_date published posted_at post_date
        posted date_time timestamp timestamp_ms tweet_date comment_date review_date submitted_at
        date datum fecha time""",
    clock="time",
    author="""screen_name user.screen_name user_twitter_handle author.username author_handle
        handle user.username username author author_name autor auteur user from_user
        author_display_name byline reviewer reviewer_name respondent respondent_id author_id
        user_id name""",
    source="outlet publisher publication newspaper source_name source domain",
    repost="is_retweet is_repost retweeted_status_id retweet_id",
    reposts="retweet_count retweets reposts repost_count shares share_count reblogs_count",
    likes="like_count likes likes_count favorite_count favourites_count favorites upvotes",
    followers="followers_count follower_count followers user_followers user.followers_count",
    place="place place.full_name tweet_location location user_location city country",
    link="permalink tweet_url post_url url link",
    reply_to="in_reply_to_status_id in_reply_to_tweet_id in_reply_to_id reply_to_sid parent_id",
)
# Taken only when no column has one of the names above.
WEAK_TEXT = _keys(text="headline title description summary")["text"]


@dataclass(frozen=True)
class Export:
    """For each role, the fields to try in turn on every record; other roles come from `COMMON`.

    Besides the columns of a post, the roles are: `title`, set before the text; `original` and
    `original_author`, of the post that a repost repeats; `latest`, a time that the post's own
    cannot exceed.
    """

    name: str
    signs: str  # a table is this export if it has all the fields of one line
    roles: dict[str, tuple[str, ...]]
    html: bool = False


EXPORTS = (
    Export(
        "X API v2",
        """text public_metrics.retweet_count
        text edit_history_tweet_ids
        text referenced_tweets.retweeted.id
        text author_id author.username""",
        _keys(
            text="note_tweet.text text",
            id="id",
            time="created_at",
            author="author.username author_id",
            source="",
            repost="referenced_tweets.retweeted.id",
            original="""referenced_tweets.retweeted.note_tweet.text
                referenced_tweets.retweeted.text""",
            original_author="referenced_tweets.retweeted.author.username retweeted_username",
            reposts="public_metrics.retweet_count",
            likes="public_metrics.like_count",
            followers="author.public_metrics.followers_count",
            place="geo.full_name author.location",
            reply_to="referenced_tweets.replied_to.id",
        ),
    ),
    Export(
        "X API v1.1 or archive",
        """id_str created_at full_text
        id_str created_at text
        user.screen_name user.id text
        user.screen_name user.id full_text
        retweeted_status.text
        retweeted_status.full_text
        extended_tweet.full_text""",
        _keys(
            text="extended_tweet.full_text full_text text",
            id="id_str id",
            source="",
            repost="retweeted_status.id retweeted_status.full_text retweeted_status.text",
            original="""retweeted_status.extended_tweet.full_text retweeted_status.full_text
                retweeted_status.text""",
            original_author="retweeted_status.user.screen_name",
            place="place.full_name user.location",
            reply_to="in_reply_to_status_id_str in_reply_to_status_id",
        ),
    ),
    Export(
        "X, by R's rtweet",
        "text is_retweet retweet_text",
        _keys(text="text", original="retweet_text", original_author="retweet_screen_name"),
    ),
    Export(
        "Bluesky",
        "uri record.text",
        _keys(
            text="record.text",
            id="reason.uri uri",
            time="reason.indexedAt record.createdAt indexedAt",
            latest="reason.indexedAt indexedAt",
            author="reason.by.handle author.handle",
            repost="reason.by.handle",
            original="record.text",
            original_author="author.handle",
            reply_to="record.reply.parent.uri",
        ),
    ),
    Export(
        "Mastodon",
        "account.acct content",
        _keys(
            text="content",
            title="spoiler_text",
            author="account.acct",
            repost="reblog.id reblog.content",
            original="reblog.content",
            original_author="reblog.account.acct",
            followers="account.followers_count",
            link="url reblog.url",
        ),
        html=True,
    ),
    Export(
        "Reddit",
        """subreddit body
        created_utc body
        title selftext""",
        _keys(text="body selftext", title="title", id="id", source="", likes="score ups"),
    ),
    Export(
        "YouTube",
        """snippet.textOriginal
        snippet.textDisplay
        snippet.topLevelComment.snippet.textOriginal
        snippet.topLevelComment.snippet.textDisplay""",
        _keys(
            text="""snippet.topLevelComment.snippet.textOriginal snippet.textOriginal
                snippet.topLevelComment.snippet.textDisplay snippet.textDisplay""",
            time="snippet.topLevelComment.snippet.publishedAt snippet.publishedAt",
            author="snippet.topLevelComment.snippet.authorDisplayName snippet.authorDisplayName",
            likes="snippet.topLevelComment.snippet.likeCount snippet.likeCount",
            reply_to="snippet.parentId",
        ),
    ),
    Export(
        "Brandwatch",
        """resource_id full_text
        resource_id snippet
        query_id full_text""",
        _keys(
            text="full_text snippet title",
            id="resource_id",
            source="domain",
            repost="twitter_retweet_of x_repost_of",
            reposts="twitter_retweets x_reposts",
            likes="twitter_likes x_likes",
            followers="twitter_followers x_followers",
            reply_to="twitter_reply_to x_reply_to",
        ),
    ),
    Export(
        "Meltwater",
        """hit_sentence
        opening_text influencer""",
        _keys(
            text="hit_sentence opening_text headline",
            id="document_id tweet_id",
            author="influencer twitter_screen_name",
            source="source_name source",
            followers="twitter_followers",
        ),
    ),
)

# The profiles and other posts that an API nests in each post, at 50 times its size.
BULK = re.compile(
    r"(user|author|account|in_reply_to_user|\w+ed_status|extended_\w+|entities|referenced_tweets"
    r"|reblog|reply|reason|embed|card|__twarc)\.|context_annotations$"
)

TEXT_KEYS = frozenset(COMMON["text"]).union(*(export.roles["text"] for export in EXPORTS))
KNOWN_KEYS = TEXT_KEYS.union(WEAK_TEXT, *COMMON.values())
