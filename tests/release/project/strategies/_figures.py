LEAST = 0.05


def margin_at(moment, greed):
    return LEAST + moment * greed
