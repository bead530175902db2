package dev.varve.importworker.file.shape;

import dev.varve.files.content.FileRow;
import dev.varve.importworker.file.mapped.ModelVariants;
import dev.varve.importworker.file.shape.RepeatedKeyStore.Aggregated;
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
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Maps an aggregating import in two steps. The first makes each source row's key and the values to aggregate.
 * The second makes the entity's row from a key's aggregates, so derived properties and rules see those.
 */
final class Aggregation {
    private final Entity entity;
    private final Import anImport;

    /** The values that the first step makes and the second reads. */
    private final List<Value> values = new ArrayList<>();

    private record Value(String name, int slot, ValueType type, Aggregate aggregate) {}

    Aggregation(Entity entity, Import anImport) {
        this.entity = entity;
        this.anImport = anImport;
        List<Property> properties = entity.properties();
        for (int slot = 0; slot < properties.size(); slot++) {
            Property property = properties.get(slot);
            if (!anImport.omit().contains(property.name()) && (property.key() || !derived(property))) {
                addValue(property.name(), slot, property.type());
            }
        }
        if (anImport.mappings().containsKey(Import.SOURCE_SYSTEM)) {
            addValue(Import.SOURCE_SYSTEM, properties.size(), ValueType.TEXT);
        }
    }

    static boolean appliesTo(Import anImport) {
        return anImport.mappings().values().stream().anyMatch(mapping -> mapping.aggregate() != null);
    }

    Mapper firstStep(Evaluator expressions) {
        Set<String> needed = Mapper.propertiesOfKey(entity, anImport);
        List<String> omit = new ArrayList<>(anImport.omit());
        List<Property> properties = new ArrayList<>();
        for (Property property : entity.properties()) {
            if (derived(property) && !needed.contains(property.name())) {
                omit.add(property.name());
            }
            properties.add(ModelVariants.withType(property, inputType(property.name(), property.type())));
        }
        return new Mapper(
                ModelVariants.withoutRules(entity, properties),
                anImport.withMappings(anImport.mappings(), omit),
                expressions);
    }

    Mapper secondStep(Evaluator expressions) {
        Map<String, Mapping> mappings = new HashMap<>();
        values.forEach(value -> mappings.put(value.name(), Mapping.Column.named(value.name())));
        return new Mapper(entity, anImport.withWhere(null).withMappings(mappings, anImport.omit()), expressions);
    }

    int extras() {
        return values.size();
    }

    /** The values to aggregate, with one array for each. */
    List<@Nullable String[]> inputs(MappedRows mapped) {
        return values.stream().map(value -> mapped.columns().get(value.slot())).toList();
    }

    List<Aggregated> aggregated(int firstExtra) {
        return IntStream.range(0, values.size())
                .mapToObj(index -> new Aggregated(
                        firstExtra + index,
                        values.get(index).type(),
                        values.get(index).aggregate()))
                .toList();
    }

    List<String> names() {
        return values.stream().map(Value::name).toList();
    }

    /** Rows of aggregates, as the second step reads them. Their timestamps are in UTC already. */
    SourceRows sourceRows(List<FileRow> groups, ZoneId zone) {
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
                @Nullable String[] typed = new String[groups.size()];
                for (int row = 0; row < typed.length; row++) {
                    String cell = groups.get(row).cell(index);
                    try {
                        typed[row] = cell == null ? null : type.canonical(cell);
                    } catch (BadValue e) {
                        errors.add(
                                row, "the aggregate " + name + " of this row's key: " + e.getMessage(), List.of(name));
                    }
                }
                return typed;
            }
        };
    }

    /** A value without an aggregate is the same in all of a key's rows, so its minimum will do. */
    private void addValue(String name, int slot, ValueType type) {
        Aggregate aggregate = aggregate(name);
        values.add(new Value(name, slot, inputType(name, type), aggregate == null ? Aggregate.MIN : aggregate));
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
        return anImport.mappingOf(property) == null;
    }
}
