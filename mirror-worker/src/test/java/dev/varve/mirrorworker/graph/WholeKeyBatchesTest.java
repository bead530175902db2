package dev.varve.mirrorworker.graph;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.varve.mirrorworker.row.MirroredTable;
import dev.varve.mirrorworker.row.Row;
import dev.varve.mirrorworker.row.SpooledRows;
import dev.varve.model.Model;
import dev.varve.platform.spool.SpoolFolder;
import dev.varve.testing.TestModels;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WholeKeyBatchesTest {
    private static final Model MODEL =
            TestModels.of("entities: [{title: Thing, properties: [{name: code, key: true}]}]");

    private final MirroredTable table =
            new MirroredTable(MODEL, MODEL.entity("thing").orElseThrow());

    @Test
    void onlyAKeyThatIsLargerThanABatchIsDivided(@TempDir Path folder) {
        Random random = new Random(1);
        List<Row> rows = LongStream.rangeClosed(1, 600)
                .mapToObj(number -> row(number, number % 10 == 0 ? "large" : "k".repeat(1 + random.nextInt(200) * 5)))
                .toList();
        RowNodes nodes = new RowNodes(table, true, Instant.EPOCH);

        try (SpooledRows spool = SpooledRows.of(table, rows.iterator(), new SpoolFolder(folder))) {
            List<List<Row>> batches = Lists.newArrayList(WholeKeyBatches.of(spool, nodes::key, 25, 15_000));

            assertThat(batches.stream().flatMap(List::stream).sorted(Comparator.comparingLong(Row::surrogateKey)))
                    .containsExactlyElementsOf(rows);
            assertThat(batches).hasSizeLessThan(40).allMatch(batch -> batch.size() <= 25);
            Multiset<String> appearances = HashMultiset.create();
            batches.forEach(batch -> batch.stream().map(nodes::key).distinct().forEach(appearances::add));
            assertThat(appearances.elementSet().stream().filter(key -> appearances.count(key) > 1))
                    .containsExactly(nodes.key(row(0, "large")));
        }
    }

    private Row row(long surrogateKey, String code) {
        Map<String, Object> values = Map.of("thing_sk", surrogateKey, "code", code);
        return table.row(table.columns().stream()
                .map(column -> values.get(column.name()))
                .toArray());
    }
}
