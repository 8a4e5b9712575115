import Certify.Reading
import Certify.Twins
/-!
# Convolution keeps gross substitutes, matroid ranks and additive functions

Give each item a twin, and let `f` value the items and `g` their twins. That sum is on disjoint items.
Merging each twin back into its item, one pair at a time, gives the convolution.
-/
namespace Certify
variable {n : Nat} {f g h F : Nat → Rat}

theorem Convolution.congr {f' g' h' : Nat → Rat} (conv : Convolution n f g h) (ef : ∀ S < 2 ^ n, f' S = f S)
    (eg : ∀ S < 2 ^ n, g' S = g S) (eh : ∀ S < 2 ^ n, h' S = h S) : Convolution n f' g' h' := fun S hS => by
  simpa only [ef _ (inter_lt hS), eg _ (diff_inside hS _), eh S hS] using conv S hS

theorem Convolution.unique {h' : Nat → Rat} (one : Convolution n f g h) (other : Convolution n f g h') :
    ∀ S < 2 ^ n, h S = h' S := fun S hS =>
  have ⟨below, A, tight⟩ := one S hS
  have ⟨below', B, tight'⟩ := other S hS
  Rat.le_antisymm (tight ▸ below' A) (tight' ▸ below B)

/-- Offsets add up. -/
theorem Convolution.shift (conv : Convolution n f g h) (c d : Rat) :
    Convolution n (fun S => f S + c) (fun S => g S + d) fun S => h S + (c + d) := fun S hS => by
  obtain ⟨below, A, tight⟩ := conv S hS
  exact ⟨fun B => by have := below B; clear below conv; grind only, A, by clear below conv; grind only⟩

theorem GrossSubstitutes.congr (gs : GrossSubstitutes n f) (same : ∀ S < 2 ^ n, g S = f S) :
    GrossSubstitutes n g := by
  refine ⟨fun A hA B hB => ?_, fun S hS a ha b hb c hc => ?_⟩
  · simpa only [same, hA, hB, Nat.or_lt_two_pow hA hB, inter_lt hA] using gs.1 A hA B hB
  · have one := fun i (hi : i < n) => same _ (insert_lt hS hi)
    have two := fun i (hi : i < n) j (hj : j < n) => same _ (insert_lt (insert_lt hS hi) hj)
    rw [one a ha, one b hb, one c hc, two a ha b hb, two a ha c hc, two b hb c hc]
    exact gs.2 S hS a ha b hb c hc

/-- Those of the first `k` items of `S` that are not in `A` give way to their twins. -/
def swapped (n k S A : Nat) : Nat := S ^^^ diff S A % 2 ^ k ||| (diff S A % 2 ^ k) <<< n

theorem testBit_swapped (n k S A i : Nat) : (swapped n k S A).testBit i =
    (S.testBit i && (decide (k ≤ i) || A.testBit i) ||
      decide (n ≤ i) && decide (i - n < k) && S.testBit (i - n) && !A.testBit (i - n)) := by
  simp only [swapped, diff, Nat.testBit_or, Nat.testBit_xor, Nat.testBit_and, Nat.testBit_mod_two_pow,
    Nat.testBit_shiftLeft]
  grind

theorem GrossSubstitutes.best_swap {k : Nat} (hk : k ≤ n) (gs : GrossSubstitutes (n + k) F) :
    ∃ H, GrossSubstitutes n H ∧ ∀ S, (∀ A, F (swapped n k S A) ≤ H S) ∧ ∃ A, F (swapped n k S A) = H S := by
  induction k generalizing F with
  | zero => exact ⟨F, gs, by simp [swapped, Nat.mod_one]⟩
  | succ k ih =>
    obtain ⟨H, good, best⟩ := ih (F := either k (n + k) F) (by omega)
      ⟨gs.either_submodular (m := n + k) (by omega), gs.2.either (m := n + k) (by omega)⟩
    clear ih gs
    have choice : ∀ S A, either k (n + k) F (swapped n k S A) =
        max (F (swapped n (k + 1) S (A ||| 2 ^ k))) (F (swapped n (k + 1) S (diff A (2 ^ k)))) := fun S A => by
      clear best good
      have kept : swapped n (k + 1) S (A ||| 2 ^ k) = swapped n k S A := Nat.eq_of_testBit_eq fun i => by
        simp only [testBit_swapped, Nat.testBit_or, Nat.testBit_two_pow]; grind
      have moved : swapped n (k + 1) S (diff A (2 ^ k)) =
          if S.testBit k then swapped n k S A ^^^ 2 ^ k ||| 2 ^ (n + k) else swapped n k S A := by
        clear kept
        split <;> refine Nat.eq_of_testBit_eq fun i => ?_ <;>
          simp only [testBit_swapped, diff, Nat.testBit_or, Nat.testBit_xor, Nat.testBit_and, Nat.testBit_two_pow] <;>
          grind (splits := 30)
      rw [kept, moved, either, show (swapped n k S A).testBit k = S.testBit k by
        simp [testBit_swapped, Nat.not_le_of_lt hk]]
      split
      · rfl
      · rw [Rat.max_def, ite_self]
    refine ⟨H, good, fun S => ⟨fun A => Rat.le_trans ?_ ((best S).1 A), ?_⟩⟩
    · rw [choice]
      clear choice best good
      cases has : A.testBit k
      · rw [show diff A (2 ^ k) = A by unfold diff; itemwise]; grind only [= Rat.max_def]
      · rw [show A ||| 2 ^ k = A by itemwise]; grind only [= Rat.max_def]
    · obtain ⟨A, tight⟩ := (best S).2
      rw [choice, Rat.max_def] at tight
      split at tight <;> exact ⟨_, tight⟩

theorem Convolution.grossSubstitutes (conv : Convolution n f g h) (hf : GrossSubstitutes n f)
    (hg : GrossSubstitutes n g) : GrossSubstitutes n h := by
  have apart := (hf.read (reads_preimage (m := n + n) (ρ := id) fun _ _ _ _ => id)).add
    (hg.read (reads_preimage (ρ := (n + ·)) (by omega))) fun i _ => by
      clear conv hf hg
      refine (Nat.lt_or_ge i n).symm.imp (fun _ S => congrArg f ?_) (fun _ S => congrArg g ?_) <;>
        refine Nat.eq_of_testBit_eq fun j => ?_ <;>
        simp only [testBit_preimage, Nat.testBit_or, Nat.testBit_two_pow, id] <;> grind
  obtain ⟨H, good, best⟩ := apart.best_swap (Nat.le_refl n)
  refine good.congr (conv.unique fun S hS => ?_)
  have high := fun j => Nat.testBit_lt_two_pow
    (Nat.lt_of_lt_of_le hS (Nat.pow_le_pow_right (by decide) (Nat.le_add_right n j)))
  have parts : ∀ A, preimage id (swapped n n S A) n = S &&& A ∧
      preimage (n + ·) (swapped n n S A) n = diff S A := fun A => by
    clear best good apart conv hf hg hS
    constructor <;> refine Nat.eq_of_testBit_eq fun j => ?_ <;> have := high j <;> have := high (j - n) <;>
      simp only [testBit_preimage, testBit_swapped, diff, Nat.testBit_xor, Nat.testBit_and, id] <;> grind
  simpa only [parts] using best S

theorem Convolution.empty (conv : Convolution n f g h) : h 0 = f 0 + g 0 := by
  simpa [diff, eq_comm] using (conv 0 (Nat.two_pow_pos n)).2

theorem weight_split {w : Nat → Rat} (S A : Nat) : weight n w (S &&& A) + weight n w (diff S A) = weight n w S := by
  simp only [weight, ← sum_add, diff, Nat.testBit_xor, Nat.testBit_and]
  exact sum_congr fun i _ => by grind

/-- Matroid union. -/
theorem Convolution.matroidRank (conv : Convolution n f g h) (hf : MatroidRank n f) (hg : MatroidRank n g) :
    MatroidRank n h := by
  refine ⟨⟨(conv.xos hf.1.xos hg.1.xos).valuation,
    (conv.grossSubstitutes hf.grossSubstitutes hg.grossSubstitutes).1⟩, fun S hS => ?_⟩
  obtain ⟨A, tight⟩ := (conv S hS).2
  obtain ⟨⟨x, hx⟩, first⟩ := hf.2 _ (inter_lt (B := A) hS)
  obtain ⟨⟨y, hy⟩, second⟩ := hg.2 _ (diff_inside hS A)
  rw [← tight, ← weight_split S A]
  exact ⟨⟨x + y, by rw [Rat.intCast_add, hx, hy]⟩,
    Rat.le_trans (Rat.add_le_add_right.2 first) (Rat.add_le_add_left.2 second)⟩

/-- Each item goes to the part that values it more. -/
theorem convolution_weights (u v : Nat → Rat) :
    Convolution n (weight n u) (weight n v) (weight n fun i => max (u i) (v i)) := fun S _ => by
  simp only [weight, ← sum_add, diff, Nat.testBit_xor, Nat.testBit_and]
  refine ⟨fun A => sum_le fun i _ => by grind, preimage (fun i => if u i ≤ v i then 1 else 0) (2 ^ 0) n,
    sum_congr fun i hi => ?_⟩
  simp only [testBit_preimage, Nat.testBit_two_pow]; grind

end Certify
