package dev.varve.modelservice.console.history;

import com.google.common.collect.Lists;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.console.ConsoleResponses;
import dev.varve.modelservice.console.PageLinks;
import dev.varve.modelservice.inspect.ChildKeyStore;
import dev.varve.modelservice.inspect.ChildRelationship;
import dev.varve.modelservice.inspect.KeyHistories;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.model.NotFound;
import dev.varve.protocol.api.ChildKey;
import dev.varve.protocol.api.CorrectedPeriod;
import dev.varve.protocol.api.History;
import dev.varve.protocol.api.Page;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.ArrayList;
import java.util.List;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The page of one business key, and that of the unknown member. */
@Path("/history")
public class KeyPage {
    private final ModelVersions models;
    private final KeyHistories histories;
    private final ChildKeyStore children;

    KeyPage(ModelVersions models, KeyHistories histories, ChildKeyStore children) {
        this.models = models;
        this.histories = histories;
        this.children = children;
    }

    @CheckedTemplate(basePath = "console/history")
    static class Templates {
        static native TemplateInstance key(
                BrowsedEntity subject,
                KeyHistoryView story,
                List<CorrectedPeriod> corrections,
                long opened,
                List<ChildList> children);

        static native TemplateInstance unknownMember(BrowsedEntity subject, List<ChildList> children);

        static native TemplateInstance unknown(BrowsedEntity subject, @Nullable String mistake);
    }

    /** The one list of children that is past its first page, and the key after which it goes on. */
    public static class ChildPaging {
        @RestQuery
        @Nullable
        String child;

        @RestQuery
        @Nullable
        String role;

        @RestQuery
        @Nullable
        String after;
    }

    /**
     * One page of a key's history, with its children.
     *
     * @param version the surrogate key of a version that the page must have
     * @param upto with {@code amendments}, the {@link KeyHistoryView.Position} of an earlier page
     */
    @GET
    @Path("{slug}/key")
    @RequiresRole(Role.VIEWER)
    public Response key(
            @RestPath String slug,
            @RestQuery List<String> key,
            @RestQuery long version,
            @RestQuery @Nullable Integer upto,
            @RestQuery @Nullable Integer amendments,
            @BeanParam ChildPaging paging) {
        Model model = models.current();
        Entity entity = ModelVersions.entity(model, slug);
        BrowsedEntity subject = new BrowsedEntity(model, entity, "key", key);
        try {
            History history = histories.of(model, entity, key);
            KeyHistoryView story = version != 0
                    ? KeyHistoryView.showing(model, entity, history, version, histories.now())
                    : KeyHistoryView.of(
                            model, entity, history, KeyHistoryView.Position.of(upto, amendments), histories.now());
            List<String> parts = List.copyOf(history.key().values());
            String address = PageLinks.key(slug, parts) + "&";
            return ConsoleResponses.html(Templates.key(
                    subject,
                    story,
                    Lists.reverse(history.corrections()),
                    version,
                    childLists(model, entity, parts, paging, address)));
        } catch (NotFound e) {
            return ConsoleResponses.html(Templates.unknown(subject, null));
        } catch (Refusal e) {
            return ConsoleResponses.html(Templates.unknown(subject, e.getMessage()));
        }
    }

    @GET
    @Path("{slug}/unknown-member")
    @RequiresRole(Role.VIEWER)
    public Response unknownMember(@RestPath String slug, @BeanParam ChildPaging paging) {
        BrowsedEntity subject = BrowsedEntity.of(models.current(), slug, "unknown-member");
        return ConsoleResponses.html(Templates.unknownMember(
                subject,
                childLists(subject.model(), subject.entity(), List.of(), paging, PageLinks.unknownMember(slug) + "?")));
    }

    /** All of a value that an amendment wrote, or overwrote, as plain text. The table may no longer have it. */
    @GET
    @Path("{slug}/amended-value")
    @RequiresRole(Role.VIEWER)
    public Response amendedValue(
            @RestPath String slug,
            @RestQuery List<String> key,
            @RestQuery long version,
            @RestQuery @Nullable String property,
            @RestQuery @Nullable String time,
            @RestQuery boolean before) {
        Model model = models.current();
        String value = histories.of(model, ModelVersions.entity(model, slug), key).versions().stream()
                .filter(one -> one.surrogateKey() == version)
                .flatMap(one -> one.amendments().stream())
                .filter(one -> one.property().equals(property)
                        && one.origin().observedAt().equals(time))
                .findFirst()
                .map(one -> before ? one.before() : one.after())
                .orElseThrow(() -> new NotFound("The key's history no longer has this value."));
        return Response.ok(value, "text/plain;charset=UTF-8").build();
    }

    /** The lists share the time that one request may search for. */
    private List<ChildList> childLists(
            Model model, Entity parent, List<String> key, ChildPaging paging, String address) {
        List<ChildRelationship> relationships = ChildRelationship.to(model, parent);
        List<ChildList> lists = new ArrayList<>();
        for (ChildRelationship from : relationships) {
            String after = from.is(paging.child, paging.role) ? paging.after : null;
            Page<ChildKey> page = children.find(
                    model, from, key, after, ChildList.PAGE, ChildKeyStore.PATIENCE.dividedBy(relationships.size()));
            lists.add(ChildList.of(lists.size() + 1, from, page, after == null, address));
        }
        return lists;
    }
}
