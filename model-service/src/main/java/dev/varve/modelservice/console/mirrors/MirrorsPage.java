package dev.varve.modelservice.console.mirrors;

import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.console.ConsoleResponses;
import dev.varve.modelservice.console.Form;
import dev.varve.modelservice.console.model.ModelSaver;
import dev.varve.modelservice.mirror.MirrorInspection;
import dev.varve.modelservice.mirror.MirrorProgress;
import dev.varve.modelservice.mirror.MirrorProgressStore;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.protocol.api.MirrorCheckStatus;
import dev.varve.protocol.api.MirrorReport;
import dev.varve.protocol.api.Requests;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.UUID;

/** Shows each mirror with the state and lag of its entities, and adds, checks and removes one. */
@Path("/mirrors")
public class MirrorsPage {
    /** Less than the pause between two polls, so that they don't overlap. */
    private static final int CHECK_WAIT_MILLIS = 600;

    private final ModelVersions models;
    private final MirrorProgressStore progress;
    private final MirrorInspection inspection;
    private final ModelSaver saver;

    MirrorsPage(ModelVersions models, MirrorProgressStore progress, MirrorInspection inspection, ModelSaver saver) {
        this.inspection = inspection;
        this.saver = saver;
        this.models = models;
        this.progress = progress;
    }

    @CheckedTemplate(basePath = "console/mirrors")
    static class Templates {
        static native TemplateInstance mirrors(Model model, List<MirrorReport> mirrors);

        static native TemplateInstance check(MirrorCheckStatus status, boolean repair);
    }

    @GET
    @RequiresRole(Role.VIEWER)
    public Response show() {
        Model model = models.current();
        return ConsoleResponses.html(Templates.mirrors(
                model, progress.read(model).stream().map(MirrorProgress::toApi).toList()));
    }

    @POST
    @RequiresRole(Role.ADMIN)
    public Response add(Form form) throws InterruptedException {
        String name = form.text("name");
        if (models.version(form.version()).mirror(name).isPresent()) {
            throw new Refusal("There is already a mirror " + name + ". Choose another name.");
        }
        return saver.save(new ModelSaver.Edit(MirrorForm.modelFile(form), form.version(), "/mirrors"));
    }

    /** Starts a check, or goes on with the one that has the form's id. */
    @POST
    @Path("check")
    @RequiresRole(Role.OPERATOR)
    public Response check(Form form) throws InterruptedException {
        boolean repair = form.flag("repair");
        UUID id = form.flag("id") ? form.uuid("id") : null;
        MirrorCheckStatus status = inspection.check(
                models.current(), form.text("mirror"), new Requests.CheckMirror(repair, id, CHECK_WAIT_MILLIS));
        return ConsoleResponses.html(Templates.check(status, repair));
    }

    @POST
    @Path("remove")
    @RequiresRole(Role.ADMIN)
    public Response remove(Form form) throws InterruptedException {
        return saver.removeMirror(form.text("mirror"), form.version());
    }
}
