package dev.varve.modelservice.http;

import dev.varve.model.Model;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.inspect.RejectedRows;
import dev.varve.modelservice.inspect.StagedRows;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.search.FoundRow;
import dev.varve.modelservice.search.FoundRows;
import dev.varve.modelservice.search.PropertyFilter;
import dev.varve.modelservice.search.RowQuery;
import dev.varve.modelservice.search.RowSearch;
import dev.varve.modelservice.search.SearchedTable;
import dev.varve.protocol.api.ApiLimits;
import dev.varve.protocol.api.Page;
import dev.varve.protocol.api.Reject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.ServiceUnavailableException;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.ParameterIn;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

/** The API's routes that read an entity's data. */
@Path("/api/entities")
@Tag(name = "Data")
public class DataResource {
    private final ModelVersions models;
    private final RowSearch search;
    private final StagedRows staged;
    private final RejectedRows rejected;

    DataResource(StagedRows staged, RejectedRows rejected, ModelVersions models, RowSearch search) {
        this.models = models;
        this.search = search;
        this.staged = staged;
        this.rejected = rejected;
    }

    @GET
    @Path("{entity}/preview")
    @Operation(summary = "The latest staged values of the keys that exist, as text")
    @RequiresRole(Role.VIEWER)
    public RestResponse<List<Map<String, @Nullable String>>> preview(
            @Context UriInfo request,
            @RestPath String entity,
            @RestQuery @Nullable String after,
            @RestQuery @Nullable Integer limit) {
        return PagedResponses.answer(staged.preview(entity, after, ApiLimits.page(limit)), request);
    }

    @GET
    @Path("{entity}/rows")
    @Operation(
            summary =
                    "The keys that existed at a time, by default now, with the values that they had then; q and filter narrow them")
    @Parameter(name = "value", in = ParameterIn.QUERY, schema = @Schema(implementation = String[].class))
    @RequiresRole(Role.VIEWER)
    public RestResponse<List<Map<String, @Nullable String>>> rows(
            @Context UriInfo request,
            @RestPath String entity,
            @RestQuery @DefaultValue("") String at,
            @RestQuery("known_at") @DefaultValue("") String knownAt,
            @RestQuery boolean earlier,
            @RestQuery @DefaultValue("") String q,
            @RestQuery List<String> filter,
            @RestQuery List<String> test,
            @RestQuery @Nullable String after,
            @RestQuery @Nullable Integer limit) {
        Model model = models.current();
        // A @RestQuery would drop the empty values, and the others would then belong to the wrong filters.
        List<String> values = request.getQueryParameters().getOrDefault("value", List.of());
        RowQuery query = new RowQuery(at, knownAt, earlier, q, PropertyFilter.of(filter, test, values));
        FoundRows found = search.page(
                search.table(model, ModelVersions.entity(model, entity), query), after, ApiLimits.page(limit));
        if (found.cutShort() && found.page().next() == null) {
            throw new ServiceUnavailableException("The search ran out of time before it had looked at any rows.");
        }
        return PagedResponses.answer(
                new Page<>(
                        found.page().items().stream().map(FoundRow::values).toList(),
                        found.page().next()),
                request);
    }

    @GET
    @Path("{entity}/rows/all")
    @Operation(
            summary = "All keys that existed at a time in one answer, as Varve knows them now or knew them at known_at")
    @RequiresRole(Role.VIEWER)
    public Response allRows(
            @RestPath String entity,
            @RestQuery @DefaultValue("") String at,
            @RestQuery("known_at") @DefaultValue("") String knownAt) {
        Model model = models.current();
        SearchedTable table = search.table(
                model, ModelVersions.entity(model, entity), new RowQuery(at, knownAt, false, "", List.of()));
        return StreamedRows.answer(table, search.all(table));
    }

    @GET
    @Path("{entity}/rejects")
    @Operation(summary = "The rows that were left out, or with warned those that only broke a warn rule, oldest first")
    @RequiresRole(Role.VIEWER)
    public RestResponse<List<Reject>> rejects(
            @Context UriInfo request,
            @RestPath String entity,
            @RestQuery @Nullable Long job,
            @RestQuery boolean warned,
            @RestQuery long after,
            @RestQuery @Nullable Integer limit) {
        return PagedResponses.answer(
                rejected.list(new RejectedRows.Selection(entity, job, warned), after, ApiLimits.page(limit)), request);
    }
}
