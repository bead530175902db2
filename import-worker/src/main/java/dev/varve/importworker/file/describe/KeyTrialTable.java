package dev.varve.importworker.file.describe;

import static java.util.stream.Collectors.joining;

import dev.varve.importworker.file.mapped.ScratchStore;
import java.util.List;
import java.util.stream.IntStream;

/** Tells which sets of a file's columns are unique, from hashes of their cells in a temporary table. */
final class KeyTrialTable {
    private final ScratchStore scratch;

    KeyTrialTable(ScratchStore scratch, int columns) {
        this.scratch = scratch;
        scratch.handle()
                .execute(IntStream.range(0, columns)
                        .mapToObj(column -> name(column) + " bigint")
                        .collect(joining(", ", "CREATE TEMP TABLE key_trial (", ")")));
    }

    /** Adds a batch, which has an array of hashes for each column. */
    void add(List<long[]> columns) {
        scratch.copy("key_trial", copy -> {
            for (int row = 0; row < columns.get(0).length; row++) {
                copy.row();
                for (long[] column : columns) {
                    copy.bigint(column[row]);
                }
            }
        });
    }

    boolean unique(List<Integer> columns) {
        return scratch.handle()
                .createQuery("SELECT NOT EXISTS (SELECT FROM key_trial GROUP BY %s HAVING count(*) > 1)"
                        .formatted(columns.stream().map(KeyTrialTable::name).collect(joining(", "))))
                .mapTo(boolean.class)
                .one();
    }

    private static String name(int column) {
        return "column_" + column;
    }
}
