package dev.varve.mapping;

import com.google.common.collect.Iterables;
import dev.varve.mapping.MappingGraph.Node;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.mapping.outcome.RuleError;
import dev.varve.mapping.row.SourceInput;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Property;
import dev.varve.model.Relationship;
import dev.varve.model.Rule;
import dev.varve.model.value.Keys;
import dev.varve.model.value.ValueType;
import dev.varve.model.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a source's rows into an entity's: mappings, derived properties, the business key and the rules. */
public final class Mapper {
    /** So few rows stay in the processor's cache through all the passes over their columns. */
    public static final int ROWS_IN_CACHE = 250;

    private final Entity entity;
    private final Evaluator expressions;
    private final List<Node> slots = new ArrayList<>();
    private final List<Node> keys;
    private final List<Node> checks;

    /** The keys and {@code via} properties that are integers, each taken from one column. */
    private final List<MappingGraph.Read> integerKeys;

    private volatile boolean hasRespelledIntegers;

    public Mapper(Entity entity, Import anImport, Evaluator expressions) {
        this.entity = entity;
        this.expressions = expressions;
        MappingGraph program = new MappingGraph(entity, anImport);
        entity.properties().forEach(property -> slots.add(program.property(property.name())));
        slots.add(program.sourceSystem());
        keys = entity.keys().stream().map(key -> program.property(key.name())).toList();
        checks = entity.rules().stream()
                .map(rule -> program.derived("rule " + rule.name(), rule.check(), ValueType.BOOLEAN))
                .toList();
        Stream<Node> via = entity.relationships().stream()
                .flatMap(relationship -> relationship.via().stream())
                .map(program::property);
        integerKeys = Stream.concat(keys.stream(), via)
                .filter(MappingGraph.Read.class::isInstance)
                .map(MappingGraph.Read.class::cast)
                .filter(read -> read.input().type() == ValueType.INTEGER)
                .toList();
    }

    /** Whether any row so far has spelled an integer key or {@code via} otherwise than in plain digits, as 007 does. */
    public boolean hasRespelledIntegers() {
        return hasRespelledIntegers;
    }

    /** Whether mapping a batch takes a request to the expression worker. */
    public boolean hasExpressions() {
        return everything().anyMatch(MappingGraph.Compute.class::isInstance);
    }

    /** Every source column that the import reads. */
    public List<Mapping.Column> columns() {
        return everything()
                .flatMap(Mapper::inputsOf)
                .map(SourceInput::column)
                .distinct()
                .toList();
    }

    /** The source columns that make the business key. */
    public List<Mapping.Column> keyColumns() {
        return keyInputs().stream().map(SourceInput::underAnyName).distinct().toList();
    }

    /** The same columns, as they are read. */
    public List<SourceInput> keyInputs() {
        return keys.stream().flatMap(Mapper::inputsOf).distinct().toList();
    }

    /** What the slot's value is made of; nothing where it is omitted or constant. */
    public List<SourceInput> inputsOfSlot(int slot) {
        return inputsOf(slots.get(slot)).toList();
    }

    /** The inputs that an event can leave out of an expression while it states others. */
    public List<SourceInput> carriedInputs() {
        List<String> ofKey = keyInputs().stream().map(SourceInput::name).toList();
        return everything()
                .map(node -> inputsOf(node).distinct().toList())
                .filter(inputs -> inputs.size() > 1)
                .flatMap(List::stream)
                .filter(input -> !ofKey.contains(input.name()))
                .distinct()
                .toList();
    }

    /** The slot of a property that holds just that input, or -1. */
    public int slotOf(SourceInput input) {
        String name = input.name();
        return Iterables.indexOf(
                slots,
                slot -> slot instanceof MappingGraph.Read read
                        && read.input().name().equals(name));
    }

    /** The column that a slot holds as it is; null if the slot is computed or omitted. */
    public Mapping.@Nullable Column columnOf(int slot) {
        return slots.get(slot) instanceof MappingGraph.Read read ? read.input().underAnyName() : null;
    }

    /** Runs {@code unanswered} again and again while the expression worker is down. */
    public MappedRows map(SourceRows rows, Runnable unanswered) throws InterruptedException {
        return map(rows, null, unanswered);
    }

    /** With {@code earlier} inputs, no row is incomplete. */
    public MappedRows map(SourceRows rows, @Nullable EarlierInputs earlier, Runnable unanswered)
            throws InterruptedException {
        try (Pending pending =
                new Pending(new BatchComputation(rows, earlier, everything().toList(), expressions))) {
            return pending.finish(unanswered);
        }
    }

    /** Returns without waiting for the expression worker. */
    public Pending begin(SourceRows rows) {
        return new Pending(new BatchComputation(rows, null, everything().toList(), expressions));
    }

    /** A batch whose expressions may be under way. */
    public final class Pending implements AutoCloseable {
        private final BatchComputation run;

        private Pending(BatchComputation run) {
            this.run = run;
        }

        public MappedRows finish(Runnable unanswered) throws InterruptedException {
            run.await(unanswered);
            @Nullable String[] businessKeys = businessKeys(run, run.size());
            List<@Nullable String[]> columns = slots.stream().map(run::column).toList();
            checkParentKeys(run);
            if (!hasRespelledIntegers && integerKeys.stream().anyMatch(run::differsAsText)) {
                hasRespelledIntegers = true;
            }
            return new MappedRows(businessKeys, columns, run.errors(), ruleErrors(run, columns), run.incomplete());
        }

        @Override
        public void close() {
            run.close();
        }
    }

    /** Only the business keys, as for deletes; the result has no columns. */
    public MappedRows mapKeys(SourceRows rows, Runnable unanswered) throws InterruptedException {
        try (BatchComputation run = new BatchComputation(rows, null, keys, expressions)) {
            run.await(unanswered);
            return new MappedRows(
                    businessKeys(run, rows.size()),
                    List.of(),
                    run.errors(),
                    new RuleError[rows.size()],
                    run.incomplete());
        }
    }

    private Stream<Node> everything() {
        return Stream.of(keys, slots, checks).flatMap(List::stream);
    }

    private static Stream<SourceInput> inputsOf(Node node) {
        if (node instanceof MappingGraph.Compute compute) {
            return compute.inputs().values().stream().flatMap(Mapper::inputsOf);
        }
        return node instanceof MappingGraph.Read read ? Stream.of(read.input()) : Stream.empty();
    }

    private @Nullable String[] businessKeys(BatchComputation run, int size) {
        List<Property> properties = entity.keys();
        List<@Nullable String[]> columns = keys.stream().map(run::column).toList();
        @Nullable String[] joined = new String[size];
        List<String> parts = new ArrayList<>();
        for (int row = 0; row < size; row++) {
            parts.clear();
            for (int part = 0; part < columns.size(); part++) {
                String value = columns.get(part)[row];
                if (value != null && Values.stated(value)) {
                    parts.add(value);
                } else {
                    run.errors().add(row, "the key " + properties.get(part).name() + " has no value, and needs one");
                }
            }
            if (parts.size() == columns.size()) {
                String key = Keys.join(parts);
                if (Keys.fits(key)) {
                    joined[row] = key;
                } else {
                    run.errors().add(row, "the business key is past the limit of " + Keys.MOST_BYTES + " bytes");
                }
            }
        }
        return joined;
    }

    /** The columns of a relationship are indexed, so a value that no index holds would fail every later load. */
    private void checkParentKeys(BatchComputation run) {
        for (Relationship relationship : entity.relationships()) {
            List<@Nullable String[]> via = relationship.via().stream()
                    .map(name -> run.column(slots.get(
                            entity.properties().indexOf(entity.property(name).orElseThrow()))))
                    .toList();
            for (int row = 0; row < via.get(0).length; row++) {
                String key = "";
                for (@Nullable String[] part : via) {
                    key = key.concat(Objects.requireNonNullElse(part[row], ""));
                }
                if (!Keys.fits(key)) {
                    run.errors()
                            .add(
                                    row,
                                    "the key of %s in %s is past the limit of %d bytes"
                                            .formatted(
                                                    relationship.to(),
                                                    String.join(", ", relationship.via()),
                                                    Keys.MOST_BYTES));
                }
            }
        }
    }

    /** A rule whose result is not stated is skipped. One that gives null is broken. */
    private @Nullable RuleError[] ruleErrors(BatchComputation run, List<@Nullable String[]> columns) {
        @Nullable RuleError[] errors = new RuleError[run.size()];
        List<@Nullable String[]> results = checks.stream().map(run::column).toList();
        for (int row = 0; row < errors.length && !results.isEmpty(); row++) {
            List<Rule> broken = new ArrayList<>();
            for (int rule = 0; rule < results.size(); rule++) {
                String result = results.get(rule)[row];
                if (Values.stated(result) && !"true".equals(result)) {
                    broken.add(entity.rules().get(rule));
                }
            }
            if (!broken.isEmpty()) {
                errors[row] = new RuleError(broken, stated(columns, row));
            }
        }
        return errors;
    }

    private Map<Integer, @Nullable String> stated(List<@Nullable String[]> columns, int row) {
        Map<Integer, @Nullable String> values = new LinkedHashMap<>();
        for (int slot = 0; slot < entity.properties().size(); slot++) {
            if (Values.stated(columns.get(slot)[row])) {
                values.put(entity.properties().get(slot).id(), columns.get(slot)[row]);
            }
        }
        return values;
    }
}
