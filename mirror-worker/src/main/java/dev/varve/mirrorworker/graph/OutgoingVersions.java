package dev.varve.mirrorworker.graph;

import static dev.varve.mirrorworker.graph.Cypher.quote;
import static dev.varve.mirrorworker.graph.WriteTransactions.STEP_ROWS;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.varve.fold.schema.Column;
import dev.varve.mirrorworker.row.SurrogateKeySet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The version nodes that a write in parts will remove. They go in its last parts, since one may have more edges than a
 * part can delete. So that a key's history is right meanwhile, they are all made to end where they begin, in the part that
 * writes the key's other versions.
 */
record OutgoingVersions(NodeSet versions, SurrogateKeySet surrogateKeys) {
    /** Ends those of the business keys that these version nodes have. */
    void endBeside(WriteStep step, List<Map<String, Object>> written) {
        List<Object> keys =
                written.stream().map(node -> node.get(GraphLayout.KEY)).toList();
        end(step, unended(step, keys).stream().flatMap(List::stream).toList());
    }

    /** Ends the rest, which are of keys that get no row. */
    void endAll(WriteTransactions transactions) {
        String keysOf = versions.seek("n", versions.surrogateKey(), "item") + " RETURN n." + quote(GraphLayout.KEY);
        for (long[] batch : surrogateKeys.batches(STEP_ROWS)) {
            List<List<Long>> byKey = transactions.get(step -> unended(
                    step,
                    step.query(Longs.asList(batch), keysOf)
                            .list(found -> found.get(0).asObject())));
            List<Long> part = new ArrayList<>();
            for (List<Long> ofKey : byKey) {
                if (part.size() + ofKey.size() > STEP_ROWS) {
                    endInParts(transactions, part);
                    part.clear();
                }
                part.addAll(ofKey);
            }
            endInParts(transactions, part);
        }
    }

    /** For each of the business keys, the surrogate keys of its versions that are yet to be ended. */
    private List<List<Long>> unended(WriteStep step, List<Object> keys) {
        String statement = "%s WHERE n.%s <> n.%s RETURN item, collect(n.%s)"
                .formatted(
                        versions.seek("n", GraphLayout.KEY, "item"),
                        quote(Column.VALID_TO),
                        quote(Column.VALID_FROM),
                        quote(versions.surrogateKey()));
        return step.query(keys.stream().distinct().toList(), statement)
                .list(found -> found.get(1).asList().stream()
                        .filter(key -> key instanceof Long number && surrogateKeys.contains(number))
                        .map(Long.class::cast)
                        .toList());
    }

    private void endInParts(WriteTransactions transactions, List<Long> nodes) {
        Lists.partition(nodes, STEP_ROWS).forEach(some -> transactions.run(step -> end(step, some)));
    }

    private void end(WriteStep step, List<Long> nodes) {
        step.update(
                nodes,
                "%s SET n.%s = n.%s"
                        .formatted(
                                versions.seek("n", versions.surrogateKey(), "item"),
                                quote(Column.VALID_TO),
                                quote(Column.VALID_FROM)));
    }
}
