-- The posts nearest in meaning to a question. Vectors have length 1, so this is their cosine.
WITH question AS (SELECT hubbub_embed('Can I still cross the river by boat?') AS wanted),
embedded AS (SELECT text, hubbub_embed(text) AS vector FROM posts)
SELECT text, aggregate(zip_with(vector, wanted, (a, b) -> a * b), 0D, (s, x) -> s + x) AS cosine
FROM embedded CROSS JOIN question
ORDER BY cosine DESC
LIMIT 10
