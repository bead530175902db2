package dev.varve.modelservice.console.history;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.console.ConsoleResponses;
import dev.varve.modelservice.console.PageLinks;
import dev.varve.modelservice.console.Paging;
import dev.varve.modelservice.console.ValueGrid;
import dev.varve.modelservice.inspect.StagedRows;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.search.FoundRows;
import dev.varve.modelservice.search.PropertyFilter;
import dev.varve.modelservice.search.RowQuery;
import dev.varve.modelservice.search.RowSearch;
import dev.varve.modelservice.search.SearchedTable;
import dev.varve.platform.table.EntityTable;
import dev.varve.protocol.api.Page;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The pages that list an entity's rows: its table, as of any time and searched, and its staging. */
@Path("/history")
public class HistoryPages {
    private static final int PAGE = 50;

    private final ModelVersions models;
    private final RowSearch search;
    private final StagedRows staged;
    private final EntityGrids grids;
    private final TableView view;

    HistoryPages(ModelVersions models, RowSearch search, StagedRows staged, EntityGrids grids, TableView view) {
        this.models = models;
        this.search = search;
        this.staged = staged;
        this.grids = grids;
        this.view = view;
    }

    @CheckedTemplate(basePath = "console/history")
    static class Templates {
        static native TemplateInstance empty();

        static native TemplateInstance table(
                BrowsedEntity subject,
                RowQuery query,
                SearchedTable shown,
                List<PropertyFilter.Comparison> comparisons,
                String mistake,
                FoundRows found,
                ValueGrid grid,
                Paging paging);

        static native TemplateInstance staging(BrowsedEntity subject, ValueGrid grid, Paging paging);
    }

    @GET
    @RequiresRole(Role.VIEWER)
    public Response first() {
        List<Entity> entities = BrowsedEntity.byTitle(models.current());
        return entities.isEmpty()
                ? ConsoleResponses.html(Templates.empty())
                : ConsoleResponses.redirect(PageLinks.table(entities.get(0).slug()))
                        .build();
    }

    @GET
    @Path("{slug}")
    @RequiresRole(Role.VIEWER)
    public Response table(@RestPath String slug) {
        BrowsedEntity subject = BrowsedEntity.of(models.current(), slug, "table");
        RowQuery query = view.query();
        SearchedTable shown = new SearchedTable(
                new EntityTable(subject.entity(), subject.model().settings()), query, null);
        FoundRows found = FoundRows.NONE;
        String mistake = "";
        try {
            String after = view.here().first(TableView.PAGE).orElse(null);
            shown = search.table(subject.model(), subject.entity(), query);
            found = search.page(shown, after, PAGE);
        } catch (Refusal e) {
            mistake = e.getMessage();
        }
        return ConsoleResponses.html(Templates.table(
                subject,
                query,
                shown,
                List.of(PropertyFilter.Comparison.values()),
                mistake,
                found,
                grids.ofTable(subject.model(), shown, found.page().items()),
                Paging.of(view.here(), TableView.PAGE, found.page().next())));
    }

    /**
     * Where the search form goes. An exact key opens its page, unless the table was {@code shown} for that text already:
     * then the reader is changing its date or its filters. Nor does it for a table of the past, since the page is today's.
     */
    @GET
    @Path("{slug}/find")
    @RequiresRole(Role.VIEWER)
    public Response find(@RestPath String slug, @RestQuery @Nullable String shown) {
        Model model = models.current();
        Entity entity = ModelVersions.entity(model, slug);
        String text = view.query().text();
        Optional<List<String>> key =
                text.isEmpty() || text.equals(shown) || !view.query().knownAt().isEmpty()
                        ? Optional.empty()
                        : search.exactKey(model, entity, text);
        String page = key.map(parts -> PageLinks.key(entity.slug(), parts)).orElse(PageLinks.table(entity.slug()));
        return ConsoleResponses.redirect(view.queryIn(page)).build();
    }

    @GET
    @Path("{slug}/staging")
    @RequiresRole(Role.VIEWER)
    public Response staging(@Context RoutingContext request, @RestPath String slug, @RestQuery @Nullable String after) {
        BrowsedEntity subject = BrowsedEntity.of(models.current(), slug, "staging");
        Page<Map<String, @Nullable String>> page = staged.preview(slug, after, PAGE);
        return ConsoleResponses.html(Templates.staging(
                subject, grids.ofStaging(subject.entity(), page.items()), Paging.of(request, page.next())));
    }
}
