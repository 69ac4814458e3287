import pickle

import numpy as np

from fluidgraph_plugins.outages.cases import Cases, Happening, events_of


def test_a_batch_is_sliced_joined_and_sent_whole():
    outages = Cases.failing([[3, -1], [4, 5]], start=np.array([0, 3600]), duration=7200)
    opened = outages[1:].adding(events_of([(1800, Happening.OPEN, 7), (0, Happening.FOUND_LEVEL, 9, 0.6)]))
    both = Cases.joined([outages, opened])
    assert both.failures.tolist() == [[3, -1, -1, -1], [4, 5, -1, -1], [4, 5, -1, -1]]
    assert both.plain.tolist() == [True, True, False]
    assert both.until.tolist() == [7200, 10800, 10800]
    assert pickle.loads(pickle.dumps(both)).digest() == both.digest() != both.timed(start=0).digest()
