-- The angriest posts.
SELECT text, feeling.score
FROM (SELECT text, hubbub_sentiment(text) AS feeling FROM posts)
WHERE feeling.label = 'negative'
ORDER BY feeling.score DESC
LIMIT 10
