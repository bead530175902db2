TRUNCATE baseline.export;
\copy baseline.export FROM pstdin (FORMAT csv, HEADER)
ANALYZE baseline.export;
