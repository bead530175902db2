package dev.varve.e2e.simulation.script;

import com.google.common.collect.Lists;
import dev.varve.e2e.harness.Dice;
import dev.varve.e2e.simulation.script.ScriptReading.Join;
import dev.varve.e2e.simulation.script.ScriptReading.JoinType;
import dev.varve.e2e.simulation.script.ScriptTerm.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Generates the entities that read entities, and changes to their imports.
 *
 * <p>A reader's property is one of three kinds. The one named after {@link ScriptModel#PARENT} holds keys, so that the reader
 * can have a relationship. A <em>copy</em> has an input's property with its type. A <em>text</em> takes any term, so its
 * mapping can change.
 */
final class ReaderGenerator {
    private static final String COPY = "copy";
    private static final String TEXT = "text";

    private final Dice dice;
    private int names;

    ReaderGenerator(Dice dice) {
        this.dice = dice;
    }

    /** Adds the next layer. The second reads the first, and may also join what that reads. */
    ScriptModel withReader(ScriptModel model, Map<String, String> options) {
        List<String> earlier = Lists.transform(model.entities(), ScriptEntity::name);
        List<String> sides = new ArrayList<>();
        for (int count = dice.oneOf(List.of(1, 2, 2, 2, 2, 3, 3)); count > 0; count--) {
            sides.add(dice.oneOf(earlier));
        }
        boolean second = !model.readers().isEmpty();
        if (second) {
            sides.set(dice.between(0, sides.size() - 1), ScriptModel.FIRST_READER);
        }
        List<ScriptEntity> inputs = Lists.transform(sides, model::entity);
        List<Join> joins = IntStream.range(1, sides.size())
                .mapToObj(side -> join(inputs, side))
                .toList();
        ScriptReading reading = new ScriptReading(sides.get(0), joins, where(inputs), Map.of());
        ScriptEntity reader = new ScriptEntity(
                second ? ScriptModel.SECOND_READER : ScriptModel.FIRST_READER,
                List.of(ScriptProperty.of(ScriptModel.PARENT, ScriptType.INTEGER, scd(), true)),
                dice.percent(30) ? List.of(ScriptModel.PARENT) : List.of(),
                options,
                false,
                ScriptFilter.NONE,
                reading.withMapping(ScriptEntity.KEY, key(reading, inputs))
                        .withMapping(ScriptModel.PARENT, keyTerm(inputs)));
        for (int count = dice.between(1, 3); count > 0; count--) {
            reader = withNewProperty(reader, inputs);
        }
        return model.plus(reader);
    }

    /** A change that applies to the reader's whole past. */
    ScriptStep.Apply changeOfReading(ScriptModel model) {
        ScriptEntity reader = dice.oneOf(model.readers());
        ScriptReading reading = reader.reading();
        List<ScriptEntity> inputs = Lists.transform(reading.inputs(), model::entity);
        String column = dice.oneOf(reader.properties()).column();
        int roll = dice.between(1, 100);
        ScriptEntity next;
        if (roll <= 25 && !reading.joins().isEmpty()) {
            int side = dice.between(1, reading.joins().size());
            next = reader.withReading(reading.withJoin(side - 1, join(inputs, side)));
        } else if (roll <= 40) {
            next = reader.withReading(reading.withWhere(where(inputs)));
        } else if (roll <= 50) {
            next = reader.withReading(reading.withMapping(ScriptEntity.KEY, key(reading, inputs)));
        } else if (roll <= 85 && !column.startsWith(COPY)) {
            ScriptTerm term = column.startsWith(TEXT) ? anyTerm(inputs) : keyTerm(inputs);
            next = reader.withReading(reading.withMapping(column, term));
        } else if (dice.percent(50) && !ScriptModel.holdsKeys(column) && !model.isRead(reader.name(), column)) {
            next = reader.withProperties(reader.properties().stream()
                            .filter(property -> !property.column().equals(column))
                            .toList())
                    .withReading(reading.withMapping(column, null));
        } else {
            next = withNewProperty(reader, inputs);
        }
        return new ScriptStep.Apply(next.toString(), model.with(next));
    }

    /** Gives each copy the type that its input has now. */
    static ScriptModel withTypesOfInputs(ScriptModel model) {
        ScriptModel next = model;
        for (ScriptEntity reader : model.readers()) {
            for (ScriptProperty property : reader.properties()) {
                if (property.column().startsWith(COPY)) {
                    Input input = (Input) reader.reading().mappings().get(property.column());
                    ScriptType type = next.entity(reader.reading().entityOf(input.side()))
                            .property(input.column())
                            .type();
                    if (type != property.type()) {
                        next = next.with(next.entity(reader.name()).with(property.retyped(type)));
                    }
                }
            }
        }
        return next;
    }

    private ScriptEntity withNewProperty(ScriptEntity reader, List<ScriptEntity> inputs) {
        Input input = anyInput(inputs);
        boolean copy = !ScriptModel.holdsKeys(input.column()) && dice.percent(60);
        names++;
        ScriptProperty added = ScriptProperty.of(
                (copy ? COPY : TEXT) + names,
                copy ? inputs.get(input.side()).property(input.column()).type() : ScriptType.TEXT,
                scd(),
                true);
        return reader.withProperties(Stream.concat(reader.properties().stream(), Stream.of(added))
                        .toList())
                .withReading(reader.reading().withMapping(added.column(), copy ? input : anyTerm(inputs)));
    }

    /** Unless the right column is the key, a row may have several partners. */
    private Join join(List<ScriptEntity> inputs, int side) {
        int leftSide = dice.between(0, side - 1);
        boolean onKeys = dice.percent(35);
        List<Input> left = new ArrayList<>(List.of(onKeys ? Input.keyOf(leftSide) : keyInput(inputs, leftSide)));
        List<String> right = new ArrayList<>(
                List.of(onKeys ? ScriptEntity.KEY : keyInput(inputs, side).column()));
        if (dice.percent(15)) {
            String other = dice.oneOf(inputs.get(side).properties()).column();
            boolean sameEntity = inputs.get(side).equals(inputs.get(leftSide));
            Input otherLeft = sameEntity ? new Input(leftSide, other) : keyInput(inputs, leftSide);
            if (!left.contains(otherLeft) && !right.contains(other) && (sameEntity || ScriptModel.holdsKeys(other))) {
                left.add(otherLeft);
                right.add(other);
            }
        }
        return new Join(inputs.get(side).name(), dice.oneOf(List.of(JoinType.values())), left, right);
    }

    /** Mostly one that tells the joined rows apart; otherwise rows may clash, or have no key. */
    private ScriptTerm key(ScriptReading reading, List<ScriptEntity> inputs) {
        if (dice.percent(25)) {
            return dice.percent(50) ? new ScriptTerm.Half(Input.keyOf(0)) : keyTerm(inputs);
        }
        ScriptTerm key = Input.keyOf(0);
        for (int side = 1; side < inputs.size(); side++) {
            Join join = reading.joins().get(side - 1);
            if (!join.right().contains(ScriptEntity.KEY)) {
                return new ScriptTerm.Pair(Input.keyOf(0), Input.keyOf(side));
            }
            if (join.type() == JoinType.FULL) {
                key = new ScriptTerm.Either(key, Input.keyOf(side));
            }
        }
        return key;
    }

    private @Nullable ScriptTerm where(List<ScriptEntity> inputs) {
        return switch (dice.between(0, 4)) {
            case 0 -> new ScriptTerm.IsNot(keyInput(inputs), dice.between(0, DataGenerator.BUSY_KEYS));
            case 1 -> new ScriptTerm.IsNull(anyInput(inputs), dice.percent(25));
            default -> null;
        };
    }

    private ScriptTerm anyTerm(List<ScriptEntity> inputs) {
        return dice.percent(70) ? anyInput(inputs) : keyTerm(inputs);
    }

    private ScriptTerm keyTerm(List<ScriptEntity> inputs) {
        return dice.percent(60) ? keyInput(inputs) : new ScriptTerm.Either(keyInput(inputs), keyInput(inputs));
    }

    private Input anyInput(List<ScriptEntity> inputs) {
        int side = dice.between(0, inputs.size() - 1);
        return new Input(side, dice.oneOf(inputs.get(side).properties()).column());
    }

    private Input keyInput(List<ScriptEntity> inputs) {
        return keyInput(inputs, dice.between(0, inputs.size() - 1));
    }

    /** The side's key, or one of its properties that hold keys. */
    private Input keyInput(List<ScriptEntity> inputs, int side) {
        Stream<String> columns = inputs.get(side).properties().stream().map(ScriptProperty::column);
        return new Input(
                side,
                dice.oneOf(Stream.concat(Stream.of(ScriptEntity.KEY), columns.filter(ScriptModel::holdsKeys))
                        .toList()));
    }

    private int scd() {
        return dice.oneOf(ModelGenerator.MOSTLY_SCD2);
    }
}
