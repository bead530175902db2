/** What is stored about each capture, who owns it, and what is requested of it. Start at {@link OwnedCaptureStore}. */
package dev.varve.importworker.capture.state;
