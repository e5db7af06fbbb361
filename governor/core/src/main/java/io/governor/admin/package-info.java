/**
 * What an operator sees of a running Governor: meters, the status, the dashboard and the log's
 * summary of refusals. It only ever reads.
 *
 * <p>A request pays for a few additions in {@link io.governor.admin.Meters}. Everything else is
 * worked out once a second by the {@link io.governor.admin.Monitor}, or when someone asks the
 * {@link io.governor.admin.AdminServer}.
 */
package io.governor.admin;
