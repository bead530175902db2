package dev.varve.modelservice.queue;

import static dev.varve.core.value.BadValue.quote;
import static java.util.Objects.requireNonNullElse;

import dev.varve.core.Refusal;
import dev.varve.core.api.Requests;
import dev.varve.core.model.Entity;
import dev.varve.core.model.Import;
import dev.varve.core.model.Model;
import dev.varve.core.text.Suggestions;
import dev.varve.modelservice.model.Models;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** How one file is loaded: its import's settings, overridden by the request's. */
record LoadChoice(Import feed, Instant at, Import.Mode mode, boolean clear, boolean distinct) {

    static LoadChoice of(
            Model model,
            Entity entity,
            String file,
            Collection<String> aliases,
            Requests.LoadOptions options,
            Instant now) {
        List<Import> feeds = Models.fileImports(model, entity);
        String name = options.importName();
        Import feed = name == null ? byFile(entity, feeds, file) : named(entity, name);
        if (!feeds.contains(feed)) {
            throw new Refusal("The import '" + feed.name() + "' of " + entity.slug()
                    + " is a stream, and takes no files. Leave out --import, or choose one of: " + names(feeds) + ".");
        }
        checkJoins(feed, aliases);
        String at = options.at();
        LoadChoice choice = new LoadChoice(
                feed,
                at == null ? now : Moments.at(at, file),
                requireNonNullElse(options.mode(), feed.mode()),
                requireNonNullElse(options.clear(), feed.clear()),
                requireNonNullElse(options.distinct(), feed.distinct()));
        if (choice.clear && choice.mode == Import.Mode.UPDATE) {
            throw new Refusal("The mode update can't go with clear: after a clear there is no key left to update."
                    + " Use --mode merge, or --no-clear.");
        }
        return choice;
    }

    static Import named(Entity entity, String name) {
        return entity.imports().stream()
                .filter(feed -> feed.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Refusal(entity.slug() + " has no import " + quote(name) + ". Its imports are: "
                        + names(entity.imports()) + "."));
    }

    static Refusal ambiguous(Entity entity, List<Import> feeds) {
        return new Refusal(entity.slug() + " has several imports that could take the file. Choose one with --import: "
                + names(feeds) + ".");
    }

    private static Import byFile(Entity entity, List<Import> feeds, String file) {
        List<Import> fitting = feeds.size() == 1
                ? feeds
                : feeds.stream().filter(feed -> feed.from().equals(file)).toList();
        if (fitting.size() != 1) {
            throw ambiguous(entity, feeds);
        }
        return fitting.get(0);
    }

    private static void checkJoins(Import feed, Collection<String> given) {
        List<String> aliases = feed.joins().stream().map(Import.Join::alias).toList();
        for (String alias : given) {
            if (!aliases.contains(alias)) {
                throw new Refusal("--with: the import '" + feed.name() + "' has no join " + quote(alias) + "."
                        + (aliases.isEmpty() ? "" : " Its joins are: " + String.join(", ", aliases) + ".")
                        + Suggestions.didYouMean(alias, aliases));
            }
        }
        for (Import.Join join : feed.joins()) {
            if (!given.contains(join.alias())) {
                throw new Refusal("The import '" + feed.name() + "' joins " + join.from()
                        + ". Give that file with --with " + join.alias() + "=FILE.");
            }
        }
    }

    private static String names(List<Import> feeds) {
        return String.join(", ", feeds.stream().map(Import::name).toList());
    }
}
