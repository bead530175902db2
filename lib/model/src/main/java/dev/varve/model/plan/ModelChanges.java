package dev.varve.model.plan;

import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Settings;
import dev.varve.model.Source;
import dev.varve.model.file.ModelWriter;
import dev.varve.model.plan.ChangeCollector.Effect;
import dev.varve.model.plan.PlannedChange.Sign;
import java.util.List;

/** Lists how two models differ, and what each difference does to stored history. */
final class ModelChanges {
    private ModelChanges() {}

    static List<PlannedChange> between(Model current, Model next, ImportPast past, Narrowings narrowings) {
        ChangeCollector changes = new ChangeCollector();
        settings(current.settings(), next.settings(), changes);
        next.sources().forEach(source -> source(current, next, source, changes));
        for (Source old : current.sources()) {
            if (next.source(old.name()).isEmpty()) {
                changes.add(Sign.REMOVE, "source " + old.name(), ModelWriter.describe(old), Effect.NONE);
            }
        }
        for (Entity entity : next.entities()) {
            new EntityChanges(current, next, entity, narrowings, changes).describe();
            KeyRespelling.describe(current, next, entity, past, changes);
            ReaderChanges.describe(current, next, entity, changes);
        }
        for (Entity old : current.entities()) {
            if (next.entity(old.slug()).isEmpty()) {
                changes.add(
                        Sign.REMOVE,
                        "entity " + old.slug(),
                        "cor." + DatabaseNames.table(old.slug()) + " and its views",
                        Effect.lossy("all its history is dropped, in staging too"));
            }
        }
        new MirrorChanges(current, next, changes).describe();
        return changes.list();
    }

    private static void settings(Settings old, Settings next, ChangeCollector changes) {
        changes.compare(
                "settings",
                "hash_algorithm",
                old.hashAlgorithm(),
                next.hashAlgorithm(),
                Effect.safe("the row hashes of all entities are worked out again; versions and surrogate keys stay"));
        changes.compare(
                "settings",
                "persist_validity",
                old.persistValidity(),
                next.persistValidity(),
                Effect.safe("historized tables " + (next.persistValidity() ? "gain" : "lose")
                        + " the column bg_validtotimestamp; versions stay"));
        changes.compare(
                "settings",
                "result_views",
                old.resultViews(),
                next.resultViews(),
                Effect.safe(
                        "the _result views are " + (next.resultViews() ? "created" : "dropped") + "; versions stay"));
    }

    private static void source(Model current, Model next, Source source, ChangeCollector changes) {
        String subject = "source " + source.name();
        String description = ModelWriter.describe(source);
        Source old = current.source(source.name()).orElse(null);
        if (old == null) {
            changes.add(Sign.ADD, subject, description, Effect.NONE);
        } else if (!old.equals(source)) {
            changes.add(
                    Sign.CHANGE,
                    subject,
                    ModelWriter.describe(old) + " -> " + description,
                    old.zone().getRules().equals(source.zone().getRules())
                            ? Effect.NONE.and("its imports read with the new settings from now on")
                            : TimezoneChange.effect(current, next, source));
        }
    }
}
