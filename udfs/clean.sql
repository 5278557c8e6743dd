-- The wordings that are posted most, once links, handles and "RT" are gone.
SELECT hubbub_clean(text) AS words, count(*) AS posts
FROM posts
GROUP BY words
ORDER BY posts DESC, words
LIMIT 10
