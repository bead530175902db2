package dev.varve.e2e.simulation.script;

import com.google.common.collect.Iterables;
import dev.varve.e2e.harness.Dice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Generates a script's first model, and random changes to it. */
final class ModelGenerator {
    static final List<Integer> MOSTLY_SCD2 = List.of(2, 2, 2, 2, 1, 0);
    private static final Map<String, List<String>> OPTIONS = new TreeMap<>(Map.of(
            "deletes", List.of("mark", "mark", "mark", "ignore"),
            "delta_detection", List.of("hash", "hash", "columns"),
            "foreign_keys", List.of("none", "disabled", "enforced")));

    private final Dice dice;
    private final ReaderGenerator readers;
    private int names;

    ModelGenerator(Dice dice) {
        this.dice = dice;
        this.readers = new ReaderGenerator(dice);
    }

    ScriptModel first(String prefix) {
        List<ScriptEntity> entities =
                ScriptModel.NAMES.stream().map(this::entity).toList();
        return new ScriptModel(prefix, entities, ScriptType.INTEGER, "sha1", dice.percent(70));
    }

    /** Adds the next layer of readers, which finds its inputs as full as they are by then. */
    ScriptStep.Apply newReader(ScriptModel model) {
        ScriptModel next = readers.withReader(model, options());
        return new ScriptStep.Apply("add " + Iterables.getLast(next.entities()), next);
    }

    ScriptStep.Apply changeOfReading(ScriptModel model) {
        return readers.changeOfReading(model);
    }

    /** A change that affects only the tables. Files and events are read as before, so it may race with them. */
    ScriptStep.Apply changeOfTables(ScriptModel model) {
        ScriptEntity entity = dice.oneOf(model.entities());
        ScriptProperty property = dice.oneOf(entity.properties());
        return switch (dice.between(0, 8)) {
            case 0 -> apply(model, entity.with(property.renamed(name())), "rename " + property.column());
            case 1, 2, 3 -> {
                int scd = (property.scd() + dice.between(1, 2)) % 3;
                yield apply(model, entity.with(property.withScd(scd)), "scd " + scd + " for " + property.column());
            }
            case 4, 5 -> relate(model, model.entity(dice.oneOf(List.of(ScriptModel.HIERARCHY, ScriptModel.CHILD))));
            case 6 -> {
                String option = dice.oneOf(List.copyOf(OPTIONS.keySet()));
                String value = dice.oneOf(OPTIONS.get(option));
                yield apply(model, entity.withOption(option, value), option + " " + value);
            }
            case 7 -> {
                ScriptEntity child = model.entity(ScriptModel.CHILD);
                yield apply(model, child.withFact(!child.fact()), child.fact() ? "no effective" : "effective");
            }
            default -> {
                String hash = dice.oneOf(List.of("sha1", "md5", "sha256"));
                boolean persist = !model.persistValidity();
                yield new ScriptStep.Apply(
                        hash + ", persist_validity " + persist,
                        new ScriptModel(model.prefix(), model.entities(), model.keyType(), hash, persist));
            }
        };
    }

    /** A change to the columns or types that the imports read. */
    ScriptStep.Apply changeOfImports(ScriptModel model) {
        if (model.keyType() == ScriptType.INTEGER && dice.percent(10)) {
            ScriptType type = dice.oneOf(model.keyType().wider());
            return new ScriptStep.Apply(
                    "widen the keys to " + type,
                    new ScriptModel(
                            model.prefix(), model.entities(), type, model.hashAlgorithm(), model.persistValidity()));
        }
        ScriptEntity entity = model.entity(dice.oneOf(ScriptModel.NAMES));
        List<ScriptProperty> plain = entity.properties().stream()
                .filter(property -> property.column().startsWith("p"))
                .toList();
        ScriptProperty property = dice.oneOf(plain);
        List<ScriptProperty> properties = new ArrayList<>(entity.properties());
        if (!property.isNarrowed() && !property.type().narrower().isEmpty() && dice.percent(40)) {
            ScriptType type = dice.oneOf(property.type().narrower());
            return apply(model, entity.with(property.retyped(type)), "narrow " + property.column() + " to " + type);
        }
        if (!property.isNarrowed() && property.type() != ScriptType.TEXT && dice.percent(60)) {
            ScriptType type = dice.oneOf(property.type().wider());
            return apply(model, entity.with(property.retyped(type)), "widen " + property.column() + " to " + type);
        }
        if (plain.size() > 1 && !model.isRead(entity.name(), property.column()) && dice.percent(25)) {
            properties.remove(property);
            return apply(model, entity.withProperties(properties), "drop " + property.column());
        }
        ScriptProperty added = property();
        properties.add(dice.between(0, properties.size()), added);
        return apply(model, entity.withProperties(properties), "add " + added);
    }

    private ScriptStep.Apply relate(ScriptModel model, ScriptEntity entity) {
        List<String> parents = new ArrayList<>(entity.parents());
        String parent = dice.oneOf(List.of(ScriptModel.PARENT, ScriptModel.HIERARCHY));
        boolean removed = parents.remove(parent);
        if (!removed) {
            parents.add(parent);
        }
        return apply(
                model, entity.withParents(parents), (removed ? "remove" : "add") + " the relationship to " + parent);
    }

    private ScriptEntity entity(String name) {
        List<ScriptProperty> properties = new ArrayList<>(List.of(property(), property(), property()));
        List<String> parents = new ArrayList<>();
        if (!name.equals(ScriptModel.PARENT)) {
            for (String parent : List.of(ScriptModel.PARENT, ScriptModel.HIERARCHY)) {
                properties.add(
                        ScriptProperty.of(parent, ScriptType.INTEGER, dice.oneOf(MOSTLY_SCD2), dice.percent(50)));
                if (dice.percent(75)) {
                    parents.add(parent);
                }
            }
        }
        boolean child = name.equals(ScriptModel.CHILD);
        if (child) {
            properties.add(
                    ScriptProperty.of(ScriptEntity.DAY, ScriptType.DATE, dice.oneOf(MOSTLY_SCD2), dice.percent(50)));
        }
        return new ScriptEntity(name, properties, parents, options(), child && dice.percent(20))
                .withFilter(
                        dice.percent(50)
                                ? ScriptFilter.NONE
                                : dice.oneOf(List.of(ScriptFilter.NOT_CLOSED, ScriptFilter.OPEN)));
    }

    private Map<String, String> options() {
        Map<String, String> options = new TreeMap<>();
        OPTIONS.forEach((option, values) -> options.put(option, dice.oneOf(values)));
        return options;
    }

    private ScriptProperty property() {
        return ScriptProperty.of(
                name(), dice.oneOf(List.of(ScriptType.values())), dice.oneOf(MOSTLY_SCD2), dice.percent(50));
    }

    private String name() {
        names++;
        return "p" + names;
    }

    private static ScriptStep.Apply apply(ScriptModel model, ScriptEntity changed, String change) {
        return new ScriptStep.Apply(
                changed.name() + ", " + change, ReaderGenerator.withTypesOfInputs(model.with(changed)));
    }
}
