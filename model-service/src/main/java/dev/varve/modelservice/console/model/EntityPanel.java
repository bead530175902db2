package dev.varve.modelservice.console.model;

import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mirror;
import dev.varve.model.Model;
import dev.varve.modelservice.console.ConsoleResponses;
import dev.varve.modelservice.console.Lineage;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.Upload;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.core.Response;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the panel beside the canvas shows: one entity, saved or as a draft.
 *
 * @param upload the file that the entity was drafted from, until it is loaded
 */
public record EntityPanel(
        Model model,
        Entity entity,
        @Nullable EntityDraft draft,
        String tab,
        List<Job> log,
        @Nullable Upload upload) {
    static final String FIRST_TAB = "properties";

    @CheckedTemplate(basePath = "console/model")
    static class Templates {
        static native TemplateInstance panel(EntityPanel panel);
    }

    static EntityPanel of(Model model, EntityDraft draft, @Nullable Upload upload) {
        return new EntityPanel(model, draft.entity(), draft, FIRST_TAB, List.of(), upload);
    }

    Response answer() {
        return ConsoleResponses.html(Templates.panel(this));
    }

    public boolean fresh() {
        return entity.id() == 0;
    }

    public String table() {
        return "cor." + DatabaseNames.table(entity.slug());
    }

    /** The other entities that refer to this one. */
    public List<Entity> children() {
        return model.entities().stream()
                .filter(child -> !child.slug().equals(entity.slug()))
                .filter(child ->
                        child.relationships().stream().anyMatch(one -> one.to().equals(entity.slug())))
                .toList();
    }

    public Lineage lineage() {
        return Lineage.of(model, entity);
    }

    public boolean deletable() {
        return children().isEmpty() && model.readersOf(entity).isEmpty();
    }

    /** The names of the mirrors that copy it. */
    public List<String> mirrors() {
        return model.mirrorsOf(entity).stream().map(Mirror::name).toList();
    }

    public List<Import> fileImports() {
        return model.fileImports(entity);
    }

    public List<Import> declaredImports() {
        return entity.imports().stream()
                .filter(anImport -> anImport.source() != null)
                .toList();
    }
}
