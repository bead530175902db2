package dev.varve.importworker.file.shape;

import dev.varve.expression.Expression;
import dev.varve.importworker.file.content.FileRow;
import dev.varve.importworker.file.mapped.ModelVariants;
import dev.varve.importworker.file.shape.RepeatedKeyStore.Total;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Mapping.Aggregate;
import dev.varve.model.Property;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.ValueType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Maps an aggregating import in two steps. The first makes each source row's key and the values that are aggregated.
 * The second makes the entity's row from a key's totals, which derived properties and rules then see.
 */
public final class Aggregation {
    private final Entity entity;
    private final Import anImport;

    /** What the first step hands to the second. */
    private final List<Carried> carried = new ArrayList<>();

    private record Carried(String name, int slot, ValueType type, Aggregate aggregate) {}

    public Aggregation(Entity entity, Import anImport) {
        this.entity = entity;
        this.anImport = anImport;
        List<Property> properties = entity.properties();
        for (int slot = 0; slot < properties.size(); slot++) {
            Property property = properties.get(slot);
            if (!anImport.omit().contains(property.name()) && (property.key() || !derived(property))) {
                carry(property.name(), slot, property.type());
            }
        }
        if (anImport.mappings().containsKey(Import.SOURCE_SYSTEM)) {
            carry(Import.SOURCE_SYSTEM, properties.size(), ValueType.TEXT);
        }
    }

    public static boolean appliesTo(Import anImport) {
        return anImport.mappings().values().stream().anyMatch(mapping -> mapping.aggregate() != null);
    }

    public Mapper before(Evaluator expressions) {
        Set<String> needed = new HashSet<>();
        entity.keys().forEach(key -> addWithInputs(key, needed));
        List<String> omit = new ArrayList<>(anImport.omit());
        List<Property> properties = new ArrayList<>();
        for (Property property : entity.properties()) {
            if (derived(property) && !needed.contains(property.name())) {
                omit.add(property.name());
            }
            properties.add(ModelVariants.retyped(property, inputType(property.name(), property.type())));
        }
        return new Mapper(
                ModelVariants.withoutRules(entity, properties),
                anImport.withMappings(anImport.mappings(), omit),
                expressions);
    }

    public Mapper after(Evaluator expressions) {
        Map<String, Mapping> mappings = new HashMap<>();
        carried.forEach(value -> mappings.put(value.name(), Mapping.Column.named(value.name())));
        return new Mapper(entity, anImport.withMappings(mappings, anImport.omit()), expressions);
    }

    public int extras() {
        return carried.size();
    }

    /** The first step's extras, a column each. */
    public List<@Nullable String[]> inputs(MappedRows mapped) {
        return carried.stream().map(value -> mapped.columns().get(value.slot())).toList();
    }

    public List<Total> totals(int firstExtra) {
        return IntStream.range(0, carried.size())
                .mapToObj(index -> new Total(
                        firstExtra + index,
                        carried.get(index).type(),
                        carried.get(index).aggregate()))
                .toList();
    }

    public List<String> names() {
        return carried.stream().map(Carried::name).toList();
    }

    /** Rows of totals, as the second step reads them. Their timestamps are in UTC already. */
    public SourceRows batch(List<FileRow> groups, ZoneId zone) {
        return new SourceRows() {
            @Override
            public int size() {
                return groups.size();
            }

            @Override
            public ZoneId zone() {
                return zone;
            }

            @Override
            public @Nullable String[] read(Mapping.Column column, ValueType type, RowErrors errors) {
                String name = column.names().get(0);
                int index = names().indexOf(name);
                @Nullable String[] values = new String[groups.size()];
                for (int row = 0; row < values.length; row++) {
                    String total = groups.get(row).cell(index);
                    try {
                        values[row] = total == null ? null : type.canonical(total);
                    } catch (BadValue e) {
                        errors.add(row, "the aggregate " + name + " of this row's key: " + e.getMessage());
                    }
                }
                return values;
            }
        };
    }

    /** What has no aggregate is the same in all of a key's rows, so any will do. */
    private void carry(String name, int slot, ValueType type) {
        Aggregate aggregate = aggregate(name);
        carried.add(new Carried(name, slot, inputType(name, type), aggregate == null ? Aggregate.MIN : aggregate));
    }

    private ValueType inputType(String name, ValueType result) {
        Aggregate aggregate = aggregate(name);
        if (aggregate == Aggregate.COUNT) {
            return ValueType.TEXT;
        }
        return aggregate == Aggregate.SUM || aggregate == Aggregate.AVG ? ValueType.DECIMAL : result;
    }

    private @Nullable Aggregate aggregate(String name) {
        Mapping mapping = anImport.mappings().get(name);
        return mapping == null ? null : mapping.aggregate();
    }

    private boolean derived(Property property) {
        return property.expression() != null && !anImport.mappings().containsKey(property.name());
    }

    private void addWithInputs(Property property, Set<String> names) {
        if (names.add(property.name()) && property.expression() != null && derived(property)) {
            Expression.compile(property.expression())
                    .inputs()
                    .forEach(input -> addWithInputs(entity.property(input).orElseThrow(), names));
        }
    }
}
