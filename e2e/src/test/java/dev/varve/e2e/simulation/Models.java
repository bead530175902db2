package dev.varve.e2e.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Makes up a model, and changes to it. */
final class Models {
    private static final List<Integer> MOSTLY_SCD2 = List.of(2, 2, 2, 2, 1, 0);
    private static final Map<String, List<String>> OPTIONS = new TreeMap<>(Map.of(
            "deletes", List.of("mark", "mark", "mark", "ignore"),
            "delta_detection", List.of("hash", "hash", "columns"),
            "foreign_keys", List.of("none", "disabled", "enforced")));

    private final Dice dice;
    private int names;

    Models(Dice dice) {
        this.dice = dice;
    }

    Model first(String prefix) {
        List<Entity> entities = Model.NAMES.stream().map(this::entity).toList();
        return new Model(prefix, entities, Type.INTEGER, "sha1", dice.percent(70));
    }

    /** A change after which files and events are read as before, so that it may race with them. */
    Step.Apply changeOfTables(Model model) {
        Entity entity = dice.oneOf(model.entities());
        Property property = dice.oneOf(entity.properties());
        return switch (dice.between(0, 8)) {
            case 0 -> apply(model, entity.with(property.renamed(name())), "rename " + property.column());
            case 1, 2, 3 -> {
                int scd = (property.scd() + dice.between(1, 2)) % 3;
                yield apply(model, entity.with(property.withScd(scd)), "scd " + scd + " for " + property.column());
            }
            case 4, 5 -> relate(model, model.entity(dice.oneOf(List.of(Model.HIERARCHY, Model.CHILD))));
            case 6 -> {
                String option = dice.oneOf(List.copyOf(OPTIONS.keySet()));
                String value = dice.oneOf(OPTIONS.get(option));
                yield apply(model, entity.withOption(option, value), option + " " + value);
            }
            case 7 -> {
                Entity child = model.entity(Model.CHILD);
                yield apply(model, child.withFact(!child.fact()), child.fact() ? "no effective" : "effective");
            }
            default -> {
                String hash = dice.oneOf(List.of("sha1", "md5", "sha256"));
                boolean persist = !model.persistValidity();
                yield new Step.Apply(
                        hash + ", persist_validity " + persist,
                        new Model(model.prefix(), model.entities(), model.keyType(), hash, persist));
            }
        };
    }

    /** A change to the columns or types that the imports read. */
    Step.Apply changeOfImports(Model model) {
        if (model.keyType() == Type.INTEGER && dice.percent(10)) {
            Type type = dice.oneOf(model.keyType().wider());
            return new Step.Apply(
                    "widen the keys to " + type,
                    new Model(model.prefix(), model.entities(), type, model.hashAlgorithm(), model.persistValidity()));
        }
        Entity entity = dice.oneOf(model.entities());
        List<Property> plain = entity.properties().stream()
                .filter(property -> property.column().startsWith("p"))
                .toList();
        Property property = dice.oneOf(plain);
        List<Property> properties = new ArrayList<>(entity.properties());
        if (property.type() != Type.TEXT && dice.percent(60)) {
            Type type = dice.oneOf(property.type().wider());
            return apply(model, entity.with(property.widened(type)), "widen " + property.column() + " to " + type);
        }
        if (plain.size() > 1 && dice.percent(25)) {
            properties.remove(property);
            return apply(model, entity.withProperties(properties), "drop " + property.column());
        }
        Property added = property();
        properties.add(dice.between(0, properties.size()), added);
        return apply(model, entity.withProperties(properties), "add " + added);
    }

    private Step.Apply relate(Model model, Entity entity) {
        List<String> parents = new ArrayList<>(entity.parents());
        String parent = dice.oneOf(List.of(Model.PARENT, Model.HIERARCHY));
        boolean removed = parents.remove(parent);
        if (!removed) {
            parents.add(parent);
        }
        return apply(
                model, entity.withParents(parents), (removed ? "remove" : "add") + " the relationship to " + parent);
    }

    private Entity entity(String name) {
        List<Property> properties = new ArrayList<>(List.of(property(), property(), property()));
        List<String> parents = new ArrayList<>();
        if (!name.equals(Model.PARENT)) {
            for (String parent : List.of(Model.PARENT, Model.HIERARCHY)) {
                properties.add(Property.of(parent, Type.INTEGER, dice.oneOf(MOSTLY_SCD2), dice.percent(50)));
                if (dice.percent(75)) {
                    parents.add(parent);
                }
            }
        }
        boolean child = name.equals(Model.CHILD);
        if (child) {
            properties.add(Property.of(Entity.DAY, Type.DATE, dice.oneOf(MOSTLY_SCD2), dice.percent(50)));
        }
        Map<String, String> options = new TreeMap<>();
        OPTIONS.forEach((option, values) -> options.put(option, dice.oneOf(values)));
        return new Entity(name, properties, parents, options, child && dice.percent(20));
    }

    private Property property() {
        return Property.of(name(), dice.oneOf(List.of(Type.values())), dice.oneOf(MOSTLY_SCD2), dice.percent(50));
    }

    private String name() {
        names++;
        return "p" + names;
    }

    private static Step.Apply apply(Model model, Entity changed, String change) {
        return new Step.Apply(changed.name() + ", " + change, model.with(changed));
    }
}
