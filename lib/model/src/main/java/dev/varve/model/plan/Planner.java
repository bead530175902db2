package dev.varve.model.plan;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.expression.text.Suggestions;
import dev.varve.model.Entity;
import dev.varve.model.Mirror;
import dev.varve.model.Model;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.model.file.Declarations;
import dev.varve.model.file.ModelFile;
import dev.varve.model.validation.Finding;
import dev.varve.model.validation.ModelValidator;
import java.util.List;
import java.util.Map;

/** Works out the next model and what it does to stored history. It reads and changes nothing else. */
public final class Planner {
    private Planner() {}

    /**
     * Creates or updates what the files name, and leaves the rest alone.
     *
     * @throws Refusal with every problem, each as {@code file:line: cause and remedy}
     */
    public static Plan plan(Model current, List<ModelFile> files, Map<String, String> variables, ImportPast past) {
        Declarations declarations = Declarations.read(files, variables, current.settings());
        Model declared = ModelMerger.of(current, declarations);
        List<Finding> findings = ModelValidator.check(declared, current);
        declarations.refuseProblems(findings);
        Narrowings narrowings = new Narrowings(current, past);
        Model next = IdAssigner.assign(current, declared, narrowings);
        List<Finding> advice = findings.stream()
                .filter(finding -> isNewOrChanged(finding.path(), current, next))
                .toList();
        return new Plan(
                next,
                ModelChanges.between(current, next, new CachedImportPast(past), narrowings),
                declarations.warnings(advice));
    }

    /** How an applied version differs from an earlier one. The effects are those of making the change in one step. */
    public static List<PlannedChange> between(Model earlier, Model later) {
        ImportPast unread = (entity, anImport) -> StagedKeys.RESPELLED;
        return ModelChanges.between(earlier, later, unread, new Narrowings(earlier, unread));
    }

    /** Of the entity, source or mirror that a finding's path starts with. Advice about an unchanged one was given before. */
    private static boolean isNewOrChanged(List<String> path, Model current, Model next) {
        String name = path.get(1);
        return switch (path.get(0)) {
            case "entities" -> !current.entity(name).equals(next.entity(name));
            case "mirrors" -> !current.mirror(name).equals(next.mirror(name));
            default -> !current.source(name).equals(next.source(name));
        };
    }

    /**
     * Removes an entity, from the lists of mirrors too. The sources that it used stay.
     *
     * @throws Refusal if there is none, or another entity refers to it or reads it
     */
    public static Plan delete(Model current, String slug) {
        List<String> slugs = current.entities().stream().map(Entity::slug).toList();
        if (!slugs.contains(slug)) {
            throw new Refusal("There is no entity " + quote(slug) + "." + Suggestions.didYouMean(slug, slugs));
        }
        List<Entity> others = current.entities().stream()
                .filter(entity -> !entity.slug().equals(slug))
                .toList();
        List<String> references = others.stream()
                .flatMap(child -> child.relationships().stream()
                        .filter(relationship -> relationship.to().equals(slug))
                        .map(relationship -> child.slug() + " (" + relationship.column() + ")"))
                .toList();
        if (!references.isEmpty()) {
            throw new Refusal(slug + " can't be deleted while a relationship refers to it: "
                    + String.join(", ", references) + ". Remove that relationship or delete its entity first.");
        }
        List<String> readers = others.stream()
                .flatMap(reader -> current.readingImports(reader).stream()
                        .filter(anImport -> anImport.sideNames().contains(slug))
                        .map(anImport -> reader.slug() + " (its import " + anImport.name() + ")"))
                .toList();
        if (!readers.isEmpty()) {
            throw new Refusal(slug + " can't be deleted while another entity reads it: " + String.join(", ", readers)
                    + ". Remove that import or delete its entity first.");
        }
        return removal(
                current,
                current.sources(),
                others,
                current.mirrors().stream().map(mirror -> without(mirror, slug)).toList());
    }

    /**
     * Removes a mirror. What it has written stays where it is.
     *
     * @throws Refusal if there is none
     */
    public static Plan removeMirror(Model current, String name) {
        if (current.mirror(name).isEmpty()) {
            List<String> names = current.mirrors().stream().map(Mirror::name).toList();
            throw new Refusal("There is no mirror " + quote(name) + "." + Suggestions.didYouMean(name, names));
        }
        return removal(
                current,
                current.sources(),
                current.entities(),
                current.mirrors().stream()
                        .filter(mirror -> !mirror.name().equals(name))
                        .toList());
    }

    /**
     * Removes a source of the model.
     *
     * @throws Refusal if an import reads it
     */
    public static Plan removeSource(Model current, Source source) {
        List<String> readers = current.entities().stream()
                .flatMap(entity -> entity.imports().stream()
                        .filter(anImport -> source.name().equals(anImport.source()))
                        .map(anImport -> entity.slug() + "." + anImport.name()))
                .toList();
        if (!readers.isEmpty()) {
            throw new Refusal("The source " + source.name() + " can't be removed while an import reads it: "
                    + String.join(", ", readers) + ". Remove that import first; the history that it brought stays.");
        }
        List<Source> others = current.sources().stream()
                .filter(other -> !other.equals(source))
                .toList();
        return removal(current, others, current.entities(), current.mirrors());
    }

    /** A mirror stays even if its list becomes empty, since it has yet to drop the entity's copy. */
    private static Mirror without(Mirror mirror, String slug) {
        List<String> listed = mirror.entities();
        return listed == null
                ? mirror
                : mirror.withEntities(
                        listed.stream().filter(other -> !other.equals(slug)).toList());
    }

    private static Plan removal(Model current, List<Source> sources, List<Entity> entities, List<Mirror> mirrors) {
        Model next = new Model(current.version() + 1, current.lastId(), current.settings(), sources, entities, mirrors);
        return new Plan(next, between(current, next), List.of());
    }
}
