package dev.varve.modelservice.console.history;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.Keys;
import dev.varve.modelservice.access.Needs;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.console.Answers;
import dev.varve.modelservice.console.Grid;
import dev.varve.modelservice.console.Links;
import dev.varve.modelservice.inspect.Histories;
import dev.varve.modelservice.inspect.Staged;
import dev.varve.modelservice.model.Missing;
import dev.varve.modelservice.model.Models;
import dev.varve.protocol.api.History;
import dev.varve.protocol.api.Page;
import dev.varve.protocol.api.Reject;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** An entity's data: its table at any time, a key's versions, staging and the rejected rows. */
@Path("/history")
public class HistoryPages {
    private static final int PAGE = 50;
    private static final int NEIGHBOURS = 10;

    private final Models models;
    private final Histories histories;
    private final Staged staged;

    HistoryPages(Models models, Histories histories, Staged staged) {
        this.models = models;
        this.histories = histories;
        this.staged = staged;
    }

    /** {@code first} is the address of the first page, to which {@code after} and {@code next} can be added. */
    public record Paging(
            String first, @Nullable String after, @Nullable String next) {}

    @CheckedTemplate(basePath = "console/history")
    static class Templates {
        static native TemplateInstance empty();

        static native TemplateInstance table(Subject subject, String at, String mistake, Grid grid, Paging paging);

        static native TemplateInstance staging(Subject subject, Grid grid, Paging paging);

        static native TemplateInstance key(Subject subject, Story story);

        static native TemplateInstance unknown(Subject subject, @Nullable String mistake, Grid following);

        static native TemplateInstance rejects(Subject subject, String job, List<Reject> rejects, Paging paging);
    }

    @GET
    @Needs(Role.VIEWER)
    public Response first() {
        List<Entity> entities = Subject.byTitle(models.current());
        return entities.isEmpty()
                ? Answers.html(Templates.empty())
                : Answers.redirect(Links.table(entities.get(0).slug())).build();
    }

    @GET
    @Path("{slug}")
    @Needs(Role.VIEWER)
    public Response table(
            @RestPath String slug, @RestQuery @DefaultValue("") String at, @RestQuery @Nullable String after) {
        Subject subject = Subject.of(models.current(), slug, "table");
        Page<Map<String, @Nullable String>> page = new Page<>(List.of(), null);
        String mistake = "";
        try {
            page = histories.asOf(slug, StringUtils.stripToNull(at), after, PAGE);
        } catch (Refusal e) {
            mistake = e.getMessage();
        }
        Paging paging = new Paging(Links.table(slug) + "?at=" + Links.encode(at) + "&", after, page.next());
        return Answers.html(Templates.table(subject, at, mistake, Grid.of(subject.entity(), page.items()), paging));
    }

    @GET
    @Path("{slug}/staging")
    @Needs(Role.VIEWER)
    public Response staging(@RestPath String slug, @RestQuery @Nullable String after) {
        Subject subject = Subject.of(models.current(), slug, "staging");
        Page<Map<String, @Nullable String>> page = staged.preview(slug, after, PAGE);
        Paging paging = new Paging(Links.table(slug) + "/staging?", after, page.next());
        return Answers.html(Templates.staging(subject, Grid.of(subject.entity(), page.items()), paging));
    }

    @GET
    @Path("{slug}/key")
    @Needs(Role.VIEWER)
    public Response key(@RestPath String slug, @RestQuery List<String> key, @RestQuery @Nullable Integer upto) {
        Model model = models.current();
        Entity entity = Models.entity(model, slug);
        Subject subject = new Subject(model, entity, "key", key);
        try {
            History history = histories.of(slug, key);
            return Answers.html(Templates.key(
                    subject, Story.of(history, Objects.requireNonNullElse(upto, Integer.MAX_VALUE), histories.now())));
        } catch (Missing e) {
            Grid following = Grid.of(
                    entity,
                    histories.asOf(slug, null, Keys.join(key), NEIGHBOURS).items());
            return Answers.html(Templates.unknown(subject, null, following));
        } catch (Refusal e) {
            return Answers.html(Templates.unknown(subject, e.getMessage(), Grid.of(entity, List.of())));
        }
    }

    @GET
    @Path("{slug}/rejects")
    @Needs(Role.VIEWER)
    public Response rejects(@RestPath String slug, @RestQuery @Nullable Long job, @RestQuery long after) {
        Subject subject = Subject.of(models.current(), slug, "rejects");
        Page<Reject> page = staged.rejects(slug, job, after, PAGE);
        Paging paging = new Paging(
                Links.table(slug) + "/rejects?" + (job == null ? "" : "job=" + job + "&"),
                after == 0 ? null : Long.toString(after),
                page.next());
        return Answers.html(Templates.rejects(subject, Objects.toString(job, ""), page.items(), paging));
    }

    @GET
    @Path("{slug}/rejects.csv")
    @Needs(Role.VIEWER)
    public Response download(@RestPath String slug, @RestQuery @Nullable Long job) {
        String name = Models.entity(models.current(), slug).slug();
        StreamingOutput body =
                out -> RejectsCsv.write(after -> staged.rejects(name, job, after, RejectsCsv.CHUNK), out);
        return Response.ok(body, "text/csv;charset=UTF-8")
                .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"" + name + "-rejects.csv\"")
                .build();
    }
}
