package dev.varve.importworker.file.describe;

import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import dev.varve.files.content.FileRow;
import dev.varve.importworker.file.mapped.ScratchStore;
import dev.varve.model.value.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a business key: the fewest columns that are never empty and together unique. Columns that are named
 * like ids come first.
 */
final class KeySearch {
    private static final Pattern ID = Pattern.compile("(^|_)(id|uuid|guid|key|pk)$");
    private static final Pattern CODE = Pattern.compile(
            "(?<!(zip|postal|post|phone|house|street)_)(?<=^|_)(code|no|nr|num|number|line|sku|symbol|ticker|isin|isbn)$");
    private static final int MOST_COLUMNS = 16;
    private static final int MOST_PARTS = 3;

    /** How many sets of columns are tried on the whole file. Each trial reads all rows. */
    private static final int MOST_TRIALS = 20;

    /** The likeliest first. */
    private final List<TypeGuess> candidates;

    private final KeyTrialTable trials;
    private @Nullable List<long[]> firstBatch;

    KeySearch(List<TypeGuess> columns, ScratchStore scratch) {
        this.candidates = columns.stream()
                .filter(TypeGuess::complete)
                .sorted(Comparator.comparingInt(KeySearch::rank))
                .limit(MOST_COLUMNS)
                .toList();
        this.trials = new KeyTrialTable(scratch, candidates.size());
    }

    void add(List<FileRow> rows) {
        if (candidates.isEmpty()) {
            return;
        }
        List<long[]> hashes = candidates.stream()
                .map(column -> Arrays.stream(column.values(rows))
                        .mapToLong(value -> Hashing.murmur3_128()
                                .hashUnencodedChars(Objects.requireNonNullElse(value, ""))
                                .asLong())
                        .toArray())
                .toList();
        firstBatch = firstBatch == null ? hashes : firstBatch;
        trials.add(hashes);
    }

    /** The key's columns; empty if even all candidates together are not unique. */
    List<TypeGuess> key() {
        List<Integer> all = IntStream.range(0, candidates.size()).boxed().toList();
        if (all.isEmpty() || !trials.unique(all)) {
            return List.of();
        }
        List<Integer> named = all.stream()
                .filter(column -> namedLikeId(candidates.get(column)))
                .toList();
        List<Integer> exact = all.stream()
                .filter(column -> !isMeasure(candidates.get(column)))
                .toList();
        return Stream.concat(combinations(named), combinations(exact))
                .distinct()
                .filter(this::uniqueInFirstBatch)
                .limit(MOST_TRIALS)
                .filter(trials::unique)
                .findFirst()
                .orElseGet(() -> withoutNeedless(all))
                .stream()
                .map(candidates::get)
                .toList();
    }

    /** The sets of columns to try: smaller ones first, and among those of one size, those of likelier columns. */
    private static Stream<List<Integer>> combinations(List<Integer> columns) {
        return IntStream.rangeClosed(1, Math.min(MOST_PARTS, columns.size()))
                .boxed()
                .flatMap(size -> Sets.combinations(new LinkedHashSet<>(columns), size).stream())
                .map(List::copyOf);
    }

    private boolean uniqueInFirstBatch(List<Integer> columns) {
        List<long[]> hashes = firstBatch;
        Set<List<Long>> seen = new HashSet<>();
        return hashes == null
                || IntStream.range(0, hashes.get(0).length)
                        .allMatch(row -> seen.add(columns.stream()
                                .map(column -> hashes.get(column)[row])
                                .toList()));
    }

    /** Drops each column, the least likely first, without which the rest are still unique. */
    private List<Integer> withoutNeedless(List<Integer> all) {
        List<Integer> key = all;
        for (int column = all.size() - 1; column >= 0 && key.size() > 1; column--) {
            List<Integer> fewer = new ArrayList<>(key);
            fewer.remove(Integer.valueOf(column));
            key = uniqueInFirstBatch(fewer) && trials.unique(fewer) ? fewer : key;
        }
        return key;
    }

    static boolean namedLikeId(TypeGuess column) {
        return rank(column) <= 2;
    }

    /** How likely the column is a key, from 0 for {@code id} to 4 for a decimal or a truth value. */
    private static int rank(TypeGuess column) {
        String words = TypeGuess.words(column.name());
        if (isMeasure(column)) {
            return 4;
        }
        if (words.equals("id")) {
            return 0;
        }
        return ID.matcher(words).find() ? 1 : CODE.matcher(words).find() ? 2 : 3;
    }

    private static boolean isMeasure(TypeGuess column) {
        return column.type() == ValueType.DECIMAL || column.type() == ValueType.BOOLEAN;
    }
}
