-- Who is said to have done what, most often first.
SELECT subject, predicate, object, count(*) AS posts
FROM (SELECT inline(hubbub_triples(text)) FROM posts)
GROUP BY subject, predicate, object
ORDER BY posts DESC, subject
LIMIT 10
