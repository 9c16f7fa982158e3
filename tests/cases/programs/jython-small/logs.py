import collections
import heapq
import json
import random
import re
import sys

LINE = re.compile(r'(?P<host>\S+) \[(?P<time>\d+)\] "(?P<verb>[A-Z]+) (?P<path>\S+)" (?P<status>\d{3}) (?P<size>\d+)')


def requests(count):
    dice = random.Random(7)
    for second in xrange(count):
        yield 'host%d [%d] "%s /%s/%d" %d %d\n' % (
            dice.randint(1, 60), second, dice.choice(['GET', 'GET', 'POST']), dice.choice(['shop', 'blog', 'api']),
            dice.randint(1, 30), dice.choice([200, 200, 200, 404, 500]), dice.randint(1, 90000))


class Visitor(object):
    def __init__(self):
        self.sizes, self.statuses = [], collections.Counter()

    def summary(self):
        return {'median': sorted(self.sizes)[len(self.sizes) // 2], 'largest': heapq.nlargest(3, self.sizes), 'statuses': self.statuses}


with open('access.log', 'w') as log:
    log.writelines(requests(int(sys.argv[1])))
visitors = collections.defaultdict(Visitor)
with open('access.log') as log:
    for fields in (LINE.match(line).groupdict() for line in log):
        visitors[fields['host']].sizes.append(int(fields['size']))
        visitors[fields['host']].statuses[fields['status']] += 1
print json.dumps({host: visitor.summary() for host, visitor in visitors.items()}, sort_keys=True, indent=1)
