package dev.varve.mapping.reading;

import com.google.common.collect.Lists;
import dev.varve.model.ColumnUse;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.InputColumns;
import dev.varve.model.InputColumns.InputColumn;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.value.KeyText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An import that reads entities, with its column names resolved to their properties. Each entity that it reads is a
 * <i>side</i>: side 0 is its {@code from}, and each join adds one.
 */
public final class ReadingImport {
    private final Entity entity;
    private final Import definition;
    private final List<Entity> inputs;
    private final InputColumns inputColumns;
    private final List<Join> joins = new ArrayList<>();
    private final List<InputColumn> columns;

    /**
     * The columns that a join compares on one of its two sides.
     *
     * @param number tells the import's join ends apart
     * @param isKey whether the columns are the side's business key, so that a value is the key of the row that has it
     */
    public record JoinEnd(int number, int side, List<InputColumn> columns, boolean isKey) {
        public List<Property> properties() {
            return Lists.transform(columns, InputColumn::property);
        }

        /** The columns' values as one text, spelled as a business key is. Null if any is null, which equals nothing. */
        public @Nullable String valueOf(InputVersion version) {
            List<String> parts = new ArrayList<>(columns.size());
            for (InputColumn column : columns) {
                String part = version.values()[column.slot()];
                if (part == null) {
                    return null;
                }
                parts.add(part);
            }
            return KeyText.join(parts);
        }
    }

    /** A join of {@link Import#joins()}. It adds the side of {@code right}. */
    public record Join(JoinEnd left, JoinEnd right, boolean inner, boolean full) {}

    public ReadingImport(Model model, Entity entity, Import definition) {
        this.entity = entity;
        this.definition = definition;
        this.inputs = model.inputsOf(definition);
        this.inputColumns = new InputColumns(definition, inputs);
        this.columns = ColumnUse.of(entity, definition).stream()
                .map(use -> column(use.names()))
                .distinct()
                .toList();
        for (Import.Join join : definition.joins()) {
            List<String> right = Lists.transform(join.right(), name -> join.alias() + "." + name);
            int number = 2 * joins.size();
            joins.add(new Join(end(number, join.left()), end(number + 1, right), join.inner(), join.full()));
        }
    }

    public static List<ReadingImport> all(Model model) {
        return model.entities().stream()
                .flatMap(entity -> model.readingImports(entity).stream()
                        .map(definition -> new ReadingImport(model, entity, definition)))
                .toList();
    }

    public int id() {
        return definition.id();
    }

    /** The entity that the import fills. */
    public Entity entity() {
        return entity;
    }

    public Import definition() {
        return definition;
    }

    /** The entity of each side. */
    public List<Entity> inputs() {
        return inputs;
    }

    public List<Join> joins() {
        return joins;
    }

    /** The sides whose keys can be the root of a {@link JoinedVersions}: side 0, and that of each full join. */
    public List<Integer> rootSides() {
        return IntStream.range(0, inputs.size())
                .filter(side -> side == 0 || joins.get(side - 1).full())
                .boxed()
                .toList();
    }

    /** The properties that the import reads. */
    public List<InputColumn> columns() {
        return columns;
    }

    public List<InputColumn> columnsOf(int side) {
        return columns.stream().filter(column -> column.side() == side).toList();
    }

    /** The column's name in mappings. */
    public String nameOf(InputColumn column) {
        return inputColumns.nameOf(column.side(), column.property().name());
    }

    /** The property that a mapping's column means. */
    public InputColumn column(List<String> names) {
        return inputColumns.find(names).orElseThrow();
    }

    /** How rejects name a key of one side, as in {@code customer 7}. It is different for each side and key. */
    public String position(InputKey key) {
        int side = key.side();
        String alias =
                side == 0 ? "" : " (as " + definition.joins().get(side - 1).alias() + ")";
        return inputs.get(side).slug() + alias + " " + key.key();
    }

    /** How rejects name a key of the import's own entity. */
    public String positionOfOwn(String key) {
        return entity.slug() + " " + key;
    }

    private JoinEnd end(int number, List<String> names) {
        List<InputColumn> compared =
                names.stream().map(name -> column(List.of(name))).toList();
        int side = compared.get(0).side();
        boolean isKey = Lists.transform(compared, InputColumn::property)
                .equals(inputs.get(side).keys());
        return new JoinEnd(number, side, compared, isKey);
    }
}
