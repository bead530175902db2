package dev.varve.modelservice.http;

import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.varve.modelservice.access.OpenToAll;
import dev.varve.protocol.api.ApiLimits;
import jakarta.inject.Singleton;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestContext;

/** Refuses a body that is too long before it is read, and lets only as many be read at once as the heap has room for. */
@Singleton
class BodyLimits {
    /** The limit for a request that is not signed in. A body of this size is read without waiting for room. */
    private static final int SMALL_BYTES = 8 << 10;

    /** A short JSON string takes about this many times its length on the heap. */
    private static final int SWELLING = 16;

    /** The most heap that one body can take, given the limits on its length and on its number of values. */
    private static final int LARGEST_SHARE_KB = 128 << 10;

    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Semaphore roomKb =
            new Semaphore((int) Math.max(LARGEST_SHARE_KB, Runtime.getRuntime().maxMemory() / 4 / 1024), true);

    /** Routes with a role run on worker threads, so they may wait here. */
    @ServerRequestFilter
    Optional<Response> check(ResteasyReactiveContainerRequestContext request, ResourceInfo resource)
            throws IOException {
        Method route = resource.getResourceMethod();
        if (!request.getMethod().equals(HttpMethod.POST)
                || route.getParameterCount() == 0
                || List.of(route.getParameterTypes()).contains(InputStream.class)) {
            return Optional.empty();
        }
        Long stated = Longs.tryParse(Objects.toString(request.getHeaderString(HttpHeaders.CONTENT_LENGTH), ""));
        if (stated != null && stated <= SMALL_BYTES) {
            return Optional.empty();
        }
        if (route.isAnnotationPresent(OpenToAll.class)) {
            return refuse(413, "A sign-in must state its length, and has a limit of " + (SMALL_BYTES >> 10) + " KB.");
        }
        if (stated == null && endsSoon(request)) {
            return Optional.empty();
        }
        long length = Objects.requireNonNullElse(stated, (long) ApiLimits.BODY_BYTES);
        if (length > ApiLimits.BODY_BYTES) {
            return refuse(413, ApiLimits.BODY_TOO_LONG);
        }
        int share = (int) Math.min(LARGEST_SHARE_KB, length * SWELLING / 1024);
        if (!Uninterruptibles.tryAcquireUninterruptibly(roomKb, share, PATIENCE)) {
            return refuse(503, "Varve is busy with other large requests. Send this one again in a moment.");
        }
        request.getServerRequestContext().registerCompletionCallback(failure -> roomKb.release(share));
        return Optional.empty();
    }

    /** Looks into a body of unknown length, so that a short one need not reserve room for the longest possible. */
    private static boolean endsSoon(ContainerRequestContext request) throws IOException {
        InputStream body = request.getEntityStream();
        byte[] start = body.readNBytes(SMALL_BYTES + 1);
        request.setEntityStream(new SequenceInputStream(new ByteArrayInputStream(start), body));
        return start.length <= SMALL_BYTES;
    }

    private static Optional<Response> refuse(int status, String detail) {
        return Optional.of(ProblemResponses.answer(status, detail).build());
    }
}
