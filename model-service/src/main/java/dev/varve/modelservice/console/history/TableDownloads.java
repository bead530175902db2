package dev.varve.modelservice.console.history;

import dev.varve.fold.schema.Column;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.console.CsvDownload;
import dev.varve.modelservice.inspect.EntityRowStore;
import dev.varve.modelservice.inspect.StagedRows;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.model.NotFound;
import dev.varve.modelservice.search.FoundRow;
import dev.varve.modelservice.search.RowQuery;
import dev.varve.modelservice.search.RowSearch;
import dev.varve.modelservice.search.SearchedTable;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** What is too large for a page: all rows that a query finds, and all of one value. */
@Path("/history")
public class TableDownloads {
    private final ModelVersions models;
    private final RowSearch search;
    private final EntityRowStore rows;
    private final StagedRows staged;
    private final TableView view;

    TableDownloads(ModelVersions models, RowSearch search, EntityRowStore rows, StagedRows staged, TableView view) {
        this.models = models;
        this.search = search;
        this.rows = rows;
        this.staged = staged;
        this.view = view;
    }

    @GET
    @Path("{slug}/rows.csv")
    @RequiresRole(Role.VIEWER)
    public Response csv(@RestPath String slug) {
        Model model = models.current();
        Entity entity = ModelVersions.entity(model, slug);
        RowQuery query = view.query();
        SearchedTable table = search.table(model, entity, query);
        Consumer<Consumer<FoundRow>> found = search.all(table);
        List<String> header = new ArrayList<>(
                table.entity().properties().stream().map(Property::name).toList());
        if (query.earlier()) {
            header.addAll(List.of(Column.VALID_FROM, Column.VALID_TO, Column.DELETED));
        }
        return CsvDownload.response(
                entity.slug() + ".csv", header, file -> found.accept(row -> file.accept(cells(row, query))));
    }

    @GET
    @Path("{slug}/value")
    @RequiresRole(Role.VIEWER)
    public Response value(
            @RestPath String slug, @RestQuery long version, @RestQuery @DefaultValue("") String property) {
        Model model = models.current();
        Entity entity = ModelVersions.entity(model, slug);
        return plainText(entity.property(property).flatMap(column -> rows.value(model, entity, version, column)));
    }

    @GET
    @Path("{slug}/staging/value")
    @RequiresRole(Role.VIEWER)
    public Response stagedValue(
            @RestPath String slug,
            @RestQuery @DefaultValue("") String key,
            @RestQuery @DefaultValue("") String property) {
        return plainText(staged.latest(slug, key).map(values -> values.get(property)));
    }

    private static List<@Nullable String> cells(FoundRow row, RowQuery query) {
        List<@Nullable String> cells = new ArrayList<>(row.values().values());
        if (query.earlier()) {
            cells.add(row.validFrom());
            cells.add(row.validTo());
            cells.add(Boolean.toString(row.deleted()));
        }
        return cells;
    }

    private static Response plainText(Optional<String> value) {
        String text =
                value.orElseThrow(() -> new NotFound("This value no longer exists. Reload the page that led here."));
        return Response.ok(text, "text/plain;charset=UTF-8").build();
    }
}
