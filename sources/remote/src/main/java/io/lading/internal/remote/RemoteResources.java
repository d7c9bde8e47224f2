package io.lading.internal.remote;

import java.util.concurrent.Semaphore;

/**
 * What a load's files in one bucket or cluster share, so that their number does not decide the memory used.
 *
 * @param rangesAhead a permit for each range that is fetched before it is needed
 */
record RemoteResources(RequestPool requests, FileStartCache fileStarts, Semaphore rangesAhead) {
    private static final int RANGES_AHEAD = 8;

    static RemoteResources create() {
        RequestPool requests = new RequestPool();
        return new RemoteResources(requests, new FileStartCache(requests), new Semaphore(RANGES_AHEAD));
    }
}
