package dev.varve.mapping;

import com.google.common.collect.Iterables;
import dev.varve.expression.Expression;
import dev.varve.mapping.MappingGraph.Compute;
import dev.varve.mapping.MappingGraph.Node;
import dev.varve.mapping.MappingGraph.Read;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.mapping.outcome.RuleError;
import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.SourceInput;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.value.ValueText;
import dev.varve.model.value.ValueType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a source's rows into an entity's, as one import says: its filter, mappings, derived properties, the business
 * key and the rules. It also tells which source columns that takes.
 *
 * <p>A slot is a value's place in the entity's {@link dev.varve.fold.observation.RowLayout}. The methods that wait for expressions
 * run {@code unanswered} now and then while no answer comes; it may throw to give up.
 */
public final class Mapper {
    /** The best batch size without expressions. A batch this small stays in the processor's cache while it is mapped. */
    public static final int ROWS_IN_CACHE = 250;

    private final Entity entity;
    private final Import anImport;
    private final Evaluator evaluator;
    private final KeyMapping keys;
    private final List<Node> slots = new ArrayList<>();
    private final List<Node> checks;
    private final @Nullable Node filter;

    /** The key's parts, the slots and the checks. */
    private final List<Node> allNodes;

    /** By the indexes of the rules that a row has broken together. */
    private final Map<List<Integer>, RuleError.Inputs> checkedInputs = new ConcurrentHashMap<>();

    private volatile boolean hasRespelledIntegers;

    public Mapper(Entity entity, Import anImport, Evaluator evaluator) {
        this.entity = entity;
        this.anImport = anImport;
        this.evaluator = evaluator;
        MappingGraph graph = new MappingGraph(entity, anImport);
        keys = new KeyMapping(entity, graph);
        entity.properties().forEach(property -> slots.add(graph.property(property.name())));
        slots.add(graph.sourceSystem());
        checks = entity.rules().stream()
                .map(rule -> graph.derived("rule " + rule.name(), rule.check(), ValueType.BOOLEAN))
                .toList();
        filter = graph.filter();
        allNodes = Stream.of(keys.parts(), slots, checks).flatMap(List::stream).toList();
    }

    /** The names of the key properties, and of those that they are derived from under that import. */
    public static Set<String> propertiesOfKey(Entity entity, Import anImport) {
        return new MappingGraph(entity, anImport).keyParts();
    }

    public MappedRows map(SourceRows rows, Runnable unanswered) throws InterruptedException {
        return map(rows, null, unanswered);
    }

    /** An expression's input that a row leaves out is taken from {@code earlier}, if given. No row is then incomplete. */
    public MappedRows map(SourceRows rows, @Nullable EarlierInputs earlier, Runnable unanswered)
            throws InterruptedException {
        try (Pending pending = new Pending(new BatchComputation(rows, earlier, filter, allNodes, evaluator))) {
            return pending.finish(unanswered);
        }
    }

    /** As {@link #map}, but returns while the expressions are evaluated, so that the caller can read its next batch. */
    public Pending begin(SourceRows rows) {
        return new Pending(new BatchComputation(rows, null, filter, allNodes, evaluator));
    }

    /** A batch whose expressions may still be under way. Closing it gives it up. */
    public final class Pending implements AutoCloseable {
        private final BatchComputation batch;

        private Pending(BatchComputation batch) {
            this.batch = batch;
        }

        public MappedRows finish(Runnable unanswered) throws InterruptedException {
            batch.await(unanswered);
            @Nullable String[] businessKeys = keys.businessKeys(batch);
            keys.checkParentKeys(batch);
            if (!hasRespelledIntegers && keys.respellsIntegers(batch)) {
                hasRespelledIntegers = true;
            }
            List<@Nullable String[]> columns = batch.columns(slots);
            BitSet filtered = batch.applyFilter();
            return new MappedRows(
                    businessKeys, columns, batch.errors(), ruleErrors(batch, columns), batch.incomplete(), filtered);
        }

        @Override
        public void close() {
            batch.close();
        }
    }

    /** Why rows have no value in one slot. {@link #map} tells only each row's first error, of whichever slot. */
    public RowErrors errorsOfSlot(int slot, SourceRows rows, Runnable unanswered) throws InterruptedException {
        try (BatchComputation batch = new BatchComputation(rows, null, null, List.of(slots.get(slot)), evaluator)) {
            batch.await(unanswered);
            return batch.errors();
        }
    }

    /** Makes only the business keys, as a delete needs. The result has no columns, and no rule or filter is checked. */
    public MappedRows mapKeys(SourceRows rows, Runnable unanswered) throws InterruptedException {
        try (BatchComputation batch = new BatchComputation(rows, null, null, keys.parts(), evaluator)) {
            batch.await(unanswered);
            @Nullable RuleError[] none = new RuleError[rows.size()];
            return new MappedRows(
                    keys.businessKeys(batch), List.of(), batch.errors(), none, batch.incomplete(), new BitSet());
        }
    }

    /**
     * Whether any row so far has spelled an integer key, its own or a parent's, otherwise than in plain digits, such as
     * {@code 007}. Such a key would change if its type were widened to text.
     */
    public boolean hasRespelledIntegers() {
        return hasRespelledIntegers;
    }

    /** Whether mapping a batch takes a request to the evaluator. */
    public boolean hasExpressions() {
        return filter != null || allNodes.stream().anyMatch(Compute.class::isInstance);
    }

    /** Every source column that the import reads. */
    public List<Mapping.Column> columns() {
        return Stream.concat(allNodes.stream().flatMap(Node::sourceInputs), filterInputs().stream())
                .map(SourceInput::column)
                .distinct()
                .toList();
    }

    /** The source columns that make the business key, each with its former names. */
    public List<Mapping.Column> keyColumns() {
        return keyInputs().stream().map(SourceInput::underAnyName).distinct().toList();
    }

    /** The inputs that make the business key. */
    public List<SourceInput> keyInputs() {
        return keys.parts().stream().flatMap(Node::sourceInputs).distinct().toList();
    }

    public boolean hasFilter() {
        return filter != null;
    }

    /** A mapper that takes every row to pass. */
    public Mapper withoutFilter() {
        return new Mapper(entity, anImport.withWhere(null), evaluator);
    }

    /** The inputs of the properties and the source system, apart from the key's. */
    public List<SourceInput> valueInputs() {
        return slots.stream()
                .flatMap(Node::sourceInputs)
                .filter(input -> !input.ofKey())
                .distinct()
                .toList();
    }

    /** The inputs of the import's {@code where}. */
    public List<SourceInput> filterInputs() {
        return filter == null ? List.of() : filter.sourceInputs().distinct().toList();
    }

    /** The inputs that the slot's value is made of; none if it is omitted or constant. */
    public List<SourceInput> inputsOfSlot(int slot) {
        return slots.get(slot).sourceInputs().toList();
    }

    /**
     * The inputs whose last values a stream must remember: those of the filter and of expressions with several
     * inputs, apart from the key's. An event may state only {@code last} of {@code first + " " + last}, and {@code first} is then needed too.
     */
    public List<SourceInput> carriedInputs() {
        List<String> ofKey = keyInputs().stream().map(SourceInput::name).toList();
        Stream<SourceInput> ofExpressions = allNodes.stream()
                .map(node -> node.sourceInputs().distinct().toList())
                .filter(inputs -> inputs.size() > 1)
                .flatMap(List::stream);
        return Stream.concat(ofExpressions, filterInputs().stream())
                .filter(input -> !ofKey.contains(input.name()))
                .distinct()
                .toList();
    }

    /** Whether a stream must remember its rows' earlier events. A removed filter leaves values that only they have. */
    public boolean needsEarlierEvents() {
        return filter != null || anImport.wasRefiltered() || !carriedInputs().isEmpty();
    }

    /** The first slot that holds the input as it is, or -1. */
    public int slotOf(SourceInput input) {
        String name = input.name();
        return Iterables.indexOf(
                slots, slot -> slot instanceof Read read && read.input().name().equals(name));
    }

    /** The column that a slot holds as it is; null if the slot is computed or omitted. */
    public Mapping.@Nullable Column columnOf(int slot) {
        return slots.get(slot) instanceof Read read ? read.input().underAnyName() : null;
    }

    /** A rule whose result is not stated is skipped. One that gives null is broken. */
    private @Nullable RuleError[] ruleErrors(BatchComputation batch, List<@Nullable String[]> columns) {
        @Nullable RuleError[] errors = new RuleError[batch.size()];
        List<@Nullable String[]> results = batch.columns(checks);
        for (int row = 0; row < errors.length && !results.isEmpty(); row++) {
            List<Integer> broken = new ArrayList<>();
            for (int rule = 0; rule < results.size(); rule++) {
                String result = results.get(rule)[row];
                if (ValueText.stated(result) && !"true".equals(result)) {
                    broken.add(rule);
                }
            }
            if (!broken.isEmpty()) {
                errors[row] = new RuleError(
                        broken.stream().map(entity.rules()::get).toList(),
                        statedValues(columns, row),
                        checkedInputs.computeIfAbsent(broken, this::inputsOfRules));
            }
        }
        return errors;
    }

    private RuleError.Inputs inputsOfRules(List<Integer> rules) {
        List<Integer> properties = rules.stream()
                .flatMap(rule -> Expression.compile(entity.rules().get(rule).check()).inputs().stream())
                .distinct()
                .map(name -> entity.property(name).orElseThrow().id())
                .toList();
        return new RuleError.Inputs(
                properties,
                MappingGraph.columnNames(rules.stream().map(checks::get).toList()));
    }

    private Map<Integer, @Nullable String> statedValues(List<@Nullable String[]> columns, int row) {
        Map<Integer, @Nullable String> values = new LinkedHashMap<>();
        for (int slot = 0; slot < entity.properties().size(); slot++) {
            if (ValueText.stated(columns.get(slot)[row])) {
                values.put(entity.properties().get(slot).id(), columns.get(slot)[row]);
            }
        }
        return values;
    }
}
