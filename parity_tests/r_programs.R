# One program to a paragraph, each run after the setting in test_r_language.py.

rmse <- function(obs, pred, na.rm = FALSE) sqrt(mean((obs - pred)^2, na.rm = na.rm))
result <- c(rmse(a, u), rmse(pred = b, a, na = TRUE), rmse(d$x, 1))

normalise <- function(x) { return((x - min(x)) / (max(x) - min(x))) }
result <- as.data.frame(lapply(d[, c("x", "z")], normalise))

result <- c()
for (i in 1:4) {
  if (i == 2) next
  result <- c(result, i * runif(1))
}

folds <- sample(rep(1:3, length.out = nrow(d)))
result <- numeric(3)
for (j in 1:3) {
  test <- d[folds == j, ]
  result[j] <- mean(test$x)
}

result <- data.frame()
for (size in c(2, 4)) result <- rbind(result, data.frame(size = size, best = max(u[1:size])))

result <- list()
for (name in c("x", "y")) result[[name]] <- sum(d[[name]], na.rm = TRUE)

result <- list(); i <- 1
while (TRUE) { result[i] <- mean(m[i, ]); i <- i + 1; if (i > nrow(m)) { break } }

factorial2 <- function(n) if (n <= 1) 1 else n * factorial2(n - 1)
result <- factorial2(25)

count <- 0
bump <- function(by = 1) { count <<- count + by; invisible(NULL) }
bump(); bump(2.5)
result <- count

shift <- 1
move <- function(x) { shift <- shift * 2; x + shift }
first <- move(a); shift <- n
result <- list(first, move(1), shift)

rows <- sample(6, 2)
if (u[1] > 0) rows <- c(1.5, 2) else rows <- sample(6)
result <- a[rows]

copy <- d; copy$x[2] <- 100; copy[copy$z > 4, "y"] <- 0; names(copy)[1] <- "first"
result <- list(d, copy)

d$y[is.na(d$y)] <- mean(d$y, na.rm = TRUE); d$g <- NULL; d[d == 5] <- NA
result <- d

result <- replicate(3, mean(rnorm(4, sd = 2)))

result <- sapply(d[, -3], function(column) { top <- max(column); top - 1 })

result <- do.call(rbind, lapply(1:2, function(i) data.frame(i = i, v = a[i])))

ind <- sample(2, nrow(d), replace = TRUE, prob = c(0.7, 0.3))
result <- list(d[ind == 1, ], d[ind == 2, c("x", "y")], d[, !names(d) %in% c("g")])

result <- expand.grid(.size = 1:2, decay = c(0, 0.1), kind = c("b", "a"))

lambda <- 1; r <- 2; np <- 3; my.value <- 4; my_value <- 5; print <- 6; `odd name` <- 7
result <- c(lambda, r, np, my.value, my_value, print, `odd name`)

result <- if (length(a) > 2 && !is.null(n)) { half <- a / 2; half[-1] } else NULL

grid <- matrix(NA, 2, 3); colnames(grid) <- paste0("c", 1:3)
for (i in seq_len(2)) for (j in seq_along(n)) grid[i, j] <- i^j
result <- list(grid, grid[, "c2"], grid[2, ], apply(grid, 2, sd))

levels(f)[1] <- "first"
result <- list(f, table(f), as.integer(f), levels(droplevels(f[1:2])), split(a, f))

set.seed(1, sample.kind = "Rounding"); result <- sample(10); RNGkind(sample.kind = "Rejection")

missing <- sort(colSums(is.na(d)), decreasing = TRUE); result <- character(0)
for (name in names(missing)) result <- c(result, paste(name, missing[name]))

result <- list(which.min(b), a[which.max(u)], subset(d, z > 2, select = -c(g, y)), summary(a)[["Mean"]])

result <- list(gsub("[[:space:]]+", "_", w), toupper(w), nchar(w), grep("^b", w), format(pi, nsmall = 2))

result <- merge(d[, c("z", "x")], data.frame(z = c(4, 2, 9), v = c("s", "t", "u")), by = "z")

result <- data.frame(a, d$y, scale(d[, c("x", "z")]), cor = cor(d[, c(1, 4)])[1, 2])

pick <- function(kind, x = a, n = length(x)) switch(kind, low = min(x), mid = , top = max(x), n)
result <- c(pick("low"), pick("mid", u), pick("other"))

attach(d); d$x <- 0; z <- 2
result <- list(x * z, relevel(g, "B"), data.matrix(d), as.list(n), NROW(d))

scaled <- scale(d[, c("x", "z")])
result <- scale(d[2:3, c(1, 4)], attr(scaled, "scaled:center"), attr(scaled, "scaled:scale"))

result <- list(cor(m), cor(a, b, use = "complete.obs"), cor(d[, -3], use = "pair"), cor(a, u, method = "spearman"))

rmse <- function(e) sqrt(mean(e^2))
report <- function(e) { rmse <- rmse(e); round(rmse, 3) }
result <- c(report(a), report(n), report(m))

noise <- function(k) rnorm(k)
result <- data.frame(first = noise(2), second = runif(2), third = noise(2) + 1)

result <- list(data.frame(d$x - 1, round(u, digits = 2), m[, 1], -a / 2), cbind(d, a * 2), cbind(a, 1:6))
