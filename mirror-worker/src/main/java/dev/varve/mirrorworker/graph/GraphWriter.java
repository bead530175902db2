package dev.varve.mirrorworker.graph;

import static dev.varve.mirrorworker.graph.Cypher.quote;
import static dev.varve.mirrorworker.graph.WriteTransactions.STEP_EDGES;
import static dev.varve.mirrorworker.graph.WriteTransactions.STEP_ROWS;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import dev.varve.fold.version.TableRow;
import dev.varve.mirrorworker.kind.Position;
import dev.varve.mirrorworker.row.ChangedRows;
import dev.varve.mirrorworker.row.Row;
import dev.varve.mirrorworker.row.SpooledRows;
import dev.varve.mirrorworker.row.SurrogateKeySet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes one entity's nodes and their edges, in steps of a bounded size. It writes only what differs. A step writes whole
 * rows, each with its edges to its parents. Nodes are removed last, so a key's node passes from one version to the next,
 * and keeps the edges that users have given it.
 */
final class GraphWriter {
    private static final int STEP_BYTES = 2 << 20;
    /** Neo4j takes nearly a kilobyte for each property, however short, so a step has fewer rows of a wide table. */
    private static final int STEP_VALUES = 30_000;
    /** Marks a node for removal, in place of its surrogate key. The unknown member has no node. */
    private static final long NO_ROW = TableRow.UNKNOWN;

    private final WriteTransactions transactions;
    private final NodeRemoval removal;
    private final RowNodes rowNodes;
    private final GraphLayout layout;
    private final Position to;

    GraphWriter(WriteTransactions transactions, RowNodes rowNodes, Position to) {
        this.transactions = transactions;
        this.removal = new NodeRemoval(transactions);
        this.rowNodes = rowNodes;
        this.layout = rowNodes.layout();
        this.to = to;
    }

    void apply(ChangedRows changes) {
        write(changes.rows(), nodes -> changes.touched().copy(), false);
    }

    /** Makes the entity's nodes those of these rows. {@code before} is the copy so far. */
    void replace(SpooledRows rows, GraphCopies.@Nullable Entry before) {
        if (before != null) {
            // The copy keeps its entity and layout until what is outdated has gone, so that a crash leaves none of it.
            transactions.markUnfinished(before.position(), before.layout());
            removeOutdated(before);
        }
        write(rows, this::surrogateKeys, before != null && !before.isComplete());
    }

    /**
     * @param affected gives the surrogate keys of the nodes that have to go unless a row keeps them
     * @param resumed whether a write was cut short, which may have left a node without the edges from its children
     */
    private void write(SpooledRows rows, Function<NodeSet, SurrogateKeySet> affected, boolean resumed) {
        transactions.markUnfinished(to, layout);
        Map<NodeSet, SurrogateKeySet> gone = Maps.toMap(layout.nodeSets(), affected::apply);
        OutgoingVersions outgoing = outgoing(rows, gone);
        for (List<Row> batch : batches(rows)) {
            ListMultimap<NodeSet, Map<String, Object>> wanted = ArrayListMultimap.create();
            batch.forEach(row -> rowNodes.nodes(rows.table().values(row)).forEach(wanted::put));
            if (!wanted.isEmpty()) {
                write(wanted, resumed, outgoing);
            }
            gone.forEach((nodes, keys) -> wanted.get(nodes)
                    .forEach(node -> keys.remove((Long) Objects.requireNonNull(node.get(nodes.surrogateKey())))));
        }
        if (outgoing != null) {
            outgoing.endAll(transactions);
        }
        gone.forEach((nodes, keys) -> {
            keys.add(NO_ROW);
            removal.remove(nodes, keys);
        });
        transactions.run(step -> step.copies().save(to, layout));
    }

    /** Whether readers can see some of a key's versions written, and others not, unless a step has them all. */
    private boolean commitsHistoryInParts() {
        return layout.history() && transactions.isStepwise();
    }

    private Iterable<List<Row>> batches(SpooledRows rows) {
        int stepRows = Math.min(STEP_ROWS, STEP_VALUES / rows.table().columns().size());
        return commitsHistoryInParts()
                ? WholeKeyBatches.of(rows, rowNodes::key, stepRows, STEP_BYTES)
                : rows.batches(stepRows, STEP_BYTES);
    }

    /** Null if no version has to be ended before it is removed. */
    private @Nullable OutgoingVersions outgoing(SpooledRows rows, Map<NodeSet, SurrogateKeySet> affected) {
        if (!commitsHistoryInParts()) {
            return null;
        }
        SurrogateKeySet removed =
                new ChangedRows(Objects.requireNonNull(affected.get(layout.versions())), rows).removed();
        removed.remove(NO_ROW);
        return removed.isEmpty() ? null : new OutgoingVersions(layout.versions(), removed);
    }

    /** One step writes the nodes. If very many children have waited for them, further steps link the rest of those. */
    private void write(
            ListMultimap<NodeSet, Map<String, Object>> wanted, boolean resumed, @Nullable OutgoingVersions outgoing) {
        Map<EdgeRule, Iterator<long[]>> unlinked = new HashMap<>();
        transactions.run(step -> {
            if (outgoing != null) {
                outgoing.endBeside(step, wanted.get(layout.versions()));
            }
            List<EdgeRule> rules = rules(step);
            for (NodeSet nodes : Iterables.filter(layout.nodeSets(), wanted::containsKey)) {
                List<Object> ids = ids(nodes, wanted.get(nodes));
                List<Object> added = writeNodes(step, nodes, wanted.get(nodes));
                for (EdgeRule rule : rules) {
                    if (rule.children().equals(nodes)) {
                        linkToParents(step, rule, nodes.id(), ids);
                    }
                    if (rule.parents().equals(nodes)) {
                        // Only new parents look for their children, so a change costs the same however many it has.
                        Iterator<long[]> children = unlinkedChildren(step, rule, resumed ? ids : added)
                                .batches(STEP_EDGES)
                                .iterator();
                        if (children.hasNext()) {
                            linkToParents(step, rule, children.next());
                        }
                        unlinked.put(rule, children);
                    }
                }
            }
        });
        unlinked.forEach((rule, children) ->
                children.forEachRemaining(some -> transactions.run(step -> linkToParents(step, rule, some))));
    }

    /** Returns the ids of the nodes that are new. */
    private static List<Object> writeNodes(WriteStep step, NodeSet nodes, List<Map<String, Object>> wanted) {
        Map<Object, Map<String, Object>> stored = new HashMap<>();
        step.query(ids(nodes, wanted), nodes.seek("n", nodes.id(), "item") + " RETURN item, properties(n)")
                .forEachRemaining(found ->
                        stored.put(found.get(0).asObject(), found.get(1).asMap()));
        List<Map<String, Object>> added = new ArrayList<>();
        List<Map<String, Object>> changed = new ArrayList<>();
        List<Map<String, Object>> reassigned = new ArrayList<>();
        for (Map<String, Object> node : wanted) {
            Map<String, Object> before = stored.get(node.get(nodes.id()));
            if (before == null) {
                added.add(node);
            } else if (!Objects.equals(before.get(GraphLayout.KEY), node.get(GraphLayout.KEY))) {
                // After a restore, a version's surrogate key may be another key's. Users' edges must not pass on.
                reassigned.add(node);
                added.add(node);
            } else if (!node.equals(before)) {
                changed.add(node);
            }
        }
        step.write(ids(nodes, reassigned), nodes.seek("n", nodes.id(), "item") + " DETACH DELETE n");
        step.write(added, "CREATE " + nodes.all("n") + " SET n = item");
        step.update(changed, nodes.seek("n", nodes.id(), "item." + quote(nodes.id())) + " SET n = item");
        if (!nodes.isBySurrogateKey()) {
            markDisplaced(step, nodes, wanted);
        }
        return ids(nodes, added);
    }

    /** After a restore, a surrogate key may belong to another business key. A later row may still claim the old node. */
    private static void markDisplaced(WriteStep step, NodeSet nodes, List<Map<String, Object>> wanted) {
        step.write(
                Lists.transform(wanted, node -> Arrays.asList(node.get(nodes.surrogateKey()), node.get(nodes.id()))),
                "%s WHERE n.%s <> item[1] %s"
                        .formatted(
                                nodes.seek("n", nodes.surrogateKey(), "item[0]"),
                                quote(nodes.id()),
                                markForRemoval(nodes)));
    }

    private static void linkToParents(WriteStep step, EdgeRule rule, long[] surrogateKeys) {
        linkToParents(step, rule, rule.children().surrogateKey(), Longs.asList(surrogateKeys));
    }

    /** Mends the edges of the children that have one of the values in that property. */
    private static void linkToParents(WriteStep step, EdgeRule rule, String property, List<?> values) {
        step.write(values, """
                %s
                WITH child WHERE child.%s IS NOT NULL AND NOT (%s)
                FOREACH (wrong IN [%s WHERE %s | edge] | DELETE wrong)
                WITH child
                %s
                CREATE %s""".formatted(
                        rule.children().seek("child", property, "item"),
                        quote(rule.children().id()),
                        rule.holds(),
                        rule.pattern("edge", "old"),
                        rule.parents().has("old"),
                        rule.seekParent(),
                        rule.pattern("", "parent")));
    }

    /** It leaves out children that are marked for removal. They either go, or are written and linked again. */
    private static SurrogateKeySet unlinkedChildren(WriteStep step, EdgeRule rule, List<Object> parentIds) {
        SurrogateKeySet children = new SurrogateKeySet();
        if (parentIds.isEmpty()) {
            return children;
        }
        step.query(parentIds, """
                        %s
                        WITH item, parent
                        %s
                        WITH child, parent WHERE NOT parent IN [%s | linked]
                        RETURN child.%s""".formatted(
                                rule.parents().seek("parent", rule.parents().id(), "item"),
                                rule.children().seek("child", rule.property(), "item"),
                                rule.pattern("", "linked"),
                                quote(rule.children().surrogateKey())))
                .forEachRemaining(found -> {
                    if (found.get(0).asObject() instanceof Long key && key != NO_ROW) {
                        children.add(key);
                    }
                });
        return children;
    }

    /**
     * Removes the labels and edges that the new layout lacks. Old properties go when their nodes are written. If the
     * entity was made anew, as with a new business key, all nodes go, since a key of the same text means something else.
     */
    private void removeOutdated(GraphCopies.Entry before) {
        List<NodeSet> kept = before.position().entity() == to.entity() ? layout.nodeSets() : List.of();
        for (NodeSet nodes : before.layout().nodeSets()) {
            if (!kept.contains(nodes)) {
                removal.removeAll(nodes);
            }
        }
        List<EdgeRule> outdated = new ArrayList<>();
        transactions.run(step -> {
            outdated.addAll(before.layout().edges(step.copies().layouts(to.installation())));
            outdated.removeAll(rules(step));
        });
        outdated.stream().filter(rule -> kept.contains(rule.children())).forEach(this::removeEdges);
    }

    private void removeEdges(EdgeRule rule) {
        NodeSet children = rule.children();
        String statement = "%s MATCH %s WHERE %s DELETE edge"
                .formatted(
                        children.seek("child", children.surrogateKey(), "item"),
                        rule.pattern("edge", "old"),
                        rule.parents().has("old"));
        for (long[] batch : surrogateKeys(children).batches(STEP_EDGES)) {
            transactions.run(step -> step.write(Longs.asList(batch), statement));
        }
    }

    /** The surrogate keys of all stored nodes. A node that has lost its own goes, unless a row claims its id. */
    private SurrogateKeySet surrogateKeys(NodeSet nodes) {
        SurrogateKeySet keys = SurrogateKeySet.of(NO_ROW);
        List<String> lost = new ArrayList<>();
        transactions.run(step -> step.transaction()
                .run("MATCH %s RETURN n.%s, elementId(n)".formatted(nodes.all("n"), quote(nodes.surrogateKey())))
                .forEachRemaining(found -> {
                    if (found.get(0).asObject() instanceof Long key) {
                        keys.add(key);
                    } else {
                        lost.add(found.get(1).asString());
                    }
                }));
        // Neo4j gives the element id of a deleted node to another, so the label is checked again.
        String statement = "MATCH (n) WHERE elementId(n) = item AND n:%s %s"
                .formatted(quote(nodes.label()), nodes.isBySurrogateKey() ? "DETACH DELETE n" : markForRemoval(nodes));
        for (List<String> some : Lists.partition(lost, STEP_ROWS)) {
            transactions.run(step -> step.update(some, statement));
        }
        return keys;
    }

    /** The rules of all entities, since a new node may be the parent of nodes that are already there. */
    private List<EdgeRule> rules(WriteStep step) {
        Map<String, GraphLayout> after = new HashMap<>(step.copies().layouts(to.installation()));
        after.put(layout.slug(), layout);
        return after.values().stream()
                .flatMap(each -> each.edges(after).stream())
                .toList();
    }

    private static String markForRemoval(NodeSet nodes) {
        return "SET n." + quote(nodes.surrogateKey()) + " = " + NO_ROW;
    }

    private static List<Object> ids(NodeSet nodes, List<Map<String, Object>> some) {
        return some.stream()
                .map(node -> Objects.requireNonNull(node.get(nodes.id())))
                .toList();
    }
}
